// packages: libnetty-java
// classpath: netty-buffer.jar netty-codec.jar netty-codec-http.jar netty-common.jar netty-handler.jar
// classpath: netty-transport.jar jctools-core.jar
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;

/** Passes HTTP requests and responses between two pipelines of pooled buffers, with no socket. */
public class Netty extends Application {
  private static final int LARGEST_MESSAGE = 1 << 16;

  private static final class Echo extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
      String parameters = new QueryStringDecoder(request.uri()).parameters().toString();
      ByteBuf body = ByteBufUtil.writeUtf8(context.alloc(), parameters);
      body.writeBytes(request.content());
      FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
      HttpUtil.setContentLength(response, body.readableBytes());
      response.headers().set("content-type", "text/plain").set("set-cookie", request.headers().get("cookie"));
      context.writeAndFlush(response);
    }
  }

  private static void carry(EmbeddedChannel from, EmbeddedChannel to) {
    for (Object bytes; (bytes = from.readOutbound()) != null; ) to.writeInbound(bytes);
  }

  @Override
  long run() {
    Rng rng = rng();
    var client = new EmbeddedChannel(new HttpClientCodec(), new HttpObjectAggregator(LARGEST_MESSAGE));
    var server = new EmbeddedChannel(new HttpServerCodec(), new HttpObjectAggregator(LARGEST_MESSAGE), new Echo());
    long sum = 0;
    for (int i = input(2000); i > 0; i--) {
      ByteBuf body = ByteBufUtil.writeUtf8(client.alloc(), rng.words(20));
      String uri = "/" + rng.word() + "?q=" + rng.word() + "%20" + rng.word() + "&page=" + i;
      FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, uri, body);
      HttpUtil.setContentLength(request, body.readableBytes());
      request.headers().set("host", "localhost").set("cookie", "user=" + rng.word());
      client.writeOutbound(request);
      carry(client, server);
      carry(server, client);
      FullHttpResponse response = client.readInbound();
      sum = mix(mix(sum, response.content().toString(StandardCharsets.UTF_8)), response.headers().get("set-cookie"));
      response.release();
    }
    client.finishAndReleaseAll();
    server.finishAndReleaseAll();
    return sum;
  }
}
