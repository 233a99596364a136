// conda: pyspark
// classpath: pyspark/jars/*
// flags: --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
// flags: -Dspark.master=local[1] -Dspark.ui.enabled=false -Dspark.sql.shuffle.partitions=2
// flags: -Dspark.driver.host=127.0.0.1 -Dspark.driver.bindAddress=127.0.0.1
// flags: -Dspark.log.level=ERROR
import java.util.List;

/** Plans and runs a query with a join, a grouping and a window, for which Spark generates and compiles classes. */
public class Spark extends Application {
  private static final String QUERY = """
      SELECT region, product, total, rank() OVER (PARTITION BY region ORDER BY total DESC, product) AS place
      FROM (SELECT region, product, sum(amount) AS total
            FROM (SELECT pmod(hash(id), 500) AS shop, concat('p', id % 37) AS product, id * 7 % 1000 AS amount
                  FROM range(#))
            JOIN (SELECT id AS shop, upper(concat('r', id % 11)) AS region FROM range(500)) USING (shop)
            WHERE product NOT LIKE '%3'
            GROUP BY region, product)
      ORDER BY region, place
      """;

  private final Object session;

  public Spark() throws ReflectiveOperationException {
    System.setProperty("spark.sql.warehouse.dir", System.getProperty("java.io.tmpdir") + "/spark-warehouse");
    session = call(Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null), "getOrCreate");
  }

  /** By reflection, so that this compiles where Spark is not installed. */
  private static Object call(Object target, String name) throws ReflectiveOperationException {
    return target.getClass().getMethod(name).invoke(target);
  }

  @Override
  long run() throws ReflectiveOperationException {
    String query = QUERY.replace("#", Integer.toString(input(200_000)));
    Object result = session.getClass().getMethod("sql", String.class).invoke(session, query);
    long sum = 0;
    for (Object row : (List<?>) call(result, "collectAsList")) sum = mix(sum, row.toString());
    return sum;
  }

  @Override
  void close() throws ReflectiveOperationException {
    call(session, "stop");
  }
}
