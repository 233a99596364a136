// packages: liblucene8-java
// classpath: ../maven-repo/org/apache/lucene/lucene-core/8.x/lucene-core-8.x.jar
// classpath: ../maven-repo/org/apache/lucene/lucene-queryparser/8.x/lucene-queryparser-8.x.jar
// flags: -Dtests.seed=1
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;

/** Builds a full-text index in memory-mapped files and searches it. */
public class Lucene extends Application {
  // The fuzzy term stands alone: where it overlaps another clause, Lucene's scores depend on hash order.
  private static final String[] QUERY_FORMS = {"%s %s", "+%s -%s", "\"%s %s\"~9", "%s* AND %s", "%s~1"};

  private final Analyzer analyzer = new StandardAnalyzer();
  private final Directory directory = new MMapDirectory(Files.createTempDirectory("index"));
  private final List<String> texts = new ArrayList<>();
  private final List<String> queries = new ArrayList<>();

  public Lucene() throws IOException {
    Rng rng = rng();
    for (int i = input(300); i > 0; i--) {
      texts.add(rng.words(40 + rng.nextInt(80)));
    }
    for (int i = input(60); i > 0; i--) {
      queries.add(QUERY_FORMS[i % QUERY_FORMS.length].formatted(rng.word(), rng.word()));
    }
  }

  @Override
  long run() throws IOException, ParseException {
    IndexWriterConfig config = new IndexWriterConfig(analyzer)
        .setOpenMode(IndexWriterConfig.OpenMode.CREATE)
        .setCommitOnClose(false); // a commit would time the disk
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (String text : texts) {
        Document document = new Document();
        document.add(new TextField("body", text, Field.Store.YES));
        writer.addDocument(document);
      }
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        return search(new IndexSearcher(reader));
      }
    }
  }

  private long search(IndexSearcher searcher) throws IOException, ParseException {
    QueryParser parser = new QueryParser("body", analyzer);
    long sum = 0;
    for (String query : queries) {
      for (ScoreDoc hit : searcher.search(parser.parse(query), 5).scoreDocs) {
        sum = mix(mix(sum, hit.doc), searcher.doc(hit.doc).get("body"));
      }
    }
    return sum;
  }

  @Override
  void close() throws IOException {
    directory.close();
  }
}
