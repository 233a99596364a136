// packages: libjackson2-databind-java
// classpath: jackson-databind.jar jackson-core.jar jackson-annotations.jar
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** JSON data binding: beans, records and polymorphic types, written and read through reflection. */
public class Jackson extends Application {
  public enum Status { OPEN, PAID, SHIPPED }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes({@JsonSubTypes.Type(Goods.class), @JsonSubTypes.Type(Service.class)})
  public interface Line {}
  public record Goods(String name, int quantity, BigDecimal price) implements Line {}
  public record Service(String description, double hours) implements Line {}

  public static class Order {
    public Status status;
    public List<Line> lines;
    public Map<String, int[]> tags;
    private long id;

    public long getId() { return id; }
    public void setId(long id) { this.id = id; }
  }

  private final ObjectMapper mapper = JsonMapper.builder()
      .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY) // reflection order is unspecified
      .build();
  private final Order[] orders = new Order[input(2_500)];

  public Jackson() {
    Rng rng = rng();
    for (int i = 0; i < orders.length; i++) {
      Order order = orders[i] = new Order();
      order.setId(i * 1_000_000_007L);
      order.status = Status.values()[rng.nextInt(3)];
      order.lines = Stream.generate(() -> line(rng)).limit(1 + rng.nextInt(6)).toList();
      order.tags = Map.of(rng.word(), rng.ints(4, 1_000));
    }
  }

  private static Line line(Rng rng) {
    return rng.nextInt(3) == 0
        ? new Service(rng.words(6) + " \"caf\u00e9\"\n", rng.nextInt(400) / 8.0)
        : new Goods(rng.words(2), rng.nextInt(20), BigDecimal.valueOf(rng.nextInt(100_000), 2));
  }

  @Override
  long run() throws IOException {
    byte[] json = mapper.writeValueAsBytes(orders);
    Order[] copy = mapper.readValue(json, Order[].class);
    return mix(mix(0, json), mapper.readTree(mapper.writeValueAsString(copy)).toPrettyString());
  }
}
