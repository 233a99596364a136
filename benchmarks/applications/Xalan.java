// packages: libxalan2-java
// classpath: xalan2.jar serializer.jar xercesImpl.jar
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.xalan.processor.TransformerFactoryImpl;

/** Parses an XML catalogue with Xerces and turns it into HTML with an XSLT stylesheet. */
public class Xalan extends Application {
  private static final String STYLESHEET = """
      <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:output method="html"/>
        <xsl:key name="shelf" match="book" use="@shelf"/>
        <xsl:template match="/catalogue">
          <html><body>
            <xsl:for-each select="book[count(. | key('shelf', @shelf)[1]) = 1]">
              <xsl:sort select="@shelf" data-type="number"/>
              <h1><xsl:number value="position()" format="I"/></h1>
              <p><xsl:value-of select="sum(key('shelf', @shelf)/price)"/></p>
              <xsl:apply-templates select="key('shelf', @shelf)">
                <xsl:sort select="price" data-type="number" order="descending"/>
              </xsl:apply-templates>
            </xsl:for-each>
          </body></html>
        </xsl:template>
        <xsl:template match="book">
          <div id="b{@id}">
            <h2><xsl:value-of select="translate(title, 'aeiou', 'AEIOU')"/></h2>
            <xsl:call-template name="initials"><xsl:with-param name="text" select="title"/></xsl:call-template>
            <xsl:if test="price &gt; 50"><b><xsl:value-of select="format-number(price div 4, '#.00')"/></b></xsl:if>
            <xsl:apply-templates select="summary"/>
          </div>
        </xsl:template>
        <xsl:template match="em"><i><xsl:apply-templates/></i></xsl:template>
        <xsl:template name="initials">
          <xsl:param name="text"/>
          <xsl:if test="$text">
            <xsl:value-of select="substring($text, 1, 1)"/>
            <xsl:call-template name="initials">
              <xsl:with-param name="text" select="substring-after($text, ' ')"/>
            </xsl:call-template>
          </xsl:if>
        </xsl:template>
      </xsl:stylesheet>
      """;

  private final Templates templates;
  private final String catalogue;

  public Xalan() throws TransformerException {
    templates = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLESHEET)));
    Rng rng = rng();
    StringBuilder xml = new StringBuilder("<catalogue>");
    for (int id = input(1_200); id > 0; id--) {
      xml.append("<book id='" + id + "' shelf='" + rng.nextInt(30) + "'><title>" + rng.words(4)
          + "</title><price>" + rng.nextInt(100) + "</price><summary>" + rng.words(12)
          + " &amp; <em>" + rng.words(3) + "</em></summary></book>\n");
    }
    catalogue = xml.append("</catalogue>").toString();
  }

  @Override
  long run() throws TransformerException {
    StringWriter html = new StringWriter();
    templates.newTransformer().transform(new StreamSource(new StringReader(catalogue)), new StreamResult(html));
    return mix(0, html.toString());
  }
}
