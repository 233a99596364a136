// packages: libtomcat10-embed-java libjakarta-annotation-api-java
// classpath: tomcat10-embed-core.jar jakarta-annotation-api.jar
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;

/** Two client threads send a fixed number of keep-alive requests to a servlet on 127.0.0.1. */
public class Tomcat extends Application {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int CLIENTS = 2;
  private static final int TIMEOUT_MS = 120_000;

  @SuppressWarnings("serial")
  static final class Page extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
      response.setContentType("text/html;charset=UTF-8");
      PrintWriter out = response.getWriter();
      out.printf("<h1>%s %s for %s</h1>", request.getMethod(), request.getPathInfo(),
          request.getCookies()[0].getValue());
      for (String word : request.getParameter("q").split(" ")) {
        out.append("<li>").append(word).append("</li>");
      }
    }
  }

  private final org.apache.catalina.startup.Tomcat server = new org.apache.catalina.startup.Tomcat();
  private final Connector connector = new Connector();
  private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);

  public Tomcat() throws IOException, LifecycleException {
    connector.setProperty("address", LOOPBACK);
    connector.setProperty("maxKeepAliveRequests", "-1");
    connector.setPort(0);
    connector.setThrowOnFailure(true);
    server.setSilent(true);
    server.setBaseDir(Files.createTempDirectory("tomcat").toString());
    server.setConnector(connector);
    server.addContext("", null);
    server.addServlet("", "page", new Page()).addMapping("/*");
    server.start();
  }

  @Override
  long run() throws Exception {
    long sum = 0;
    for (Future<Long> pages : clients.invokeAll(Collections.<Callable<Long>>nCopies(CLIENTS, this::browse))) {
      sum = mix(sum, pages.get());
    }
    return sum;
  }

  private long browse() throws IOException {
    Rng rng = rng();
    long sum = 0;
    for (int i = input(200); i > 0; i--) {
      boolean post = i % 4 == 0;
      String query = "q=" + rng.words(50).replace(' ', '+');
      URL url = new URL("http", LOOPBACK, connector.getLocalPort(), "/" + rng.word() + (post ? "" : "?" + query));
      HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
      http.setConnectTimeout(TIMEOUT_MS);
      http.setReadTimeout(TIMEOUT_MS);
      http.setRequestProperty("Cookie", "user=" + rng.word());
      if (post) {
        http.setDoOutput(true);
        try (OutputStream body = http.getOutputStream()) {
          body.write(query.getBytes(StandardCharsets.UTF_8));
        }
      }
      try (InputStream page = http.getInputStream()) {
        sum = mix(sum, page.readAllBytes());
      }
    }
    return sum;
  }

  @Override
  void close() throws LifecycleException {
    clients.shutdownNow();
    server.stop();
    server.destroy();
  }
}
