// packages: libh2-java
// classpath: h2.jar
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** An in-memory SQL database: loads tables, runs transactions (some rolled back), then reports. */
public class H2 extends Application {
  private static final List<String> REPORTS = List.of(
      "SELECT branch, COUNT(*), SUM(balance) FROM account GROUP BY branch ORDER BY branch",
      "SELECT a.owner, SUM(p.amount) AS total FROM account a JOIN payment p ON p.account = a.id"
          + " GROUP BY a.owner ORDER BY total DESC, a.owner LIMIT 25",
      "SELECT id, RANK() OVER (PARTITION BY branch ORDER BY balance) FROM account"
          + " WHERE owner LIKE '%a%' ORDER BY id",
      "SELECT COUNT(*) FROM account a WHERE NOT EXISTS (SELECT 1 FROM payment p WHERE p.account = a.id)");

  private final int accounts = input(500);

  @Override
  long run() throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:h2:mem:"); Statement sql = db.createStatement()) {
      sql.execute("CREATE TABLE account (id INT PRIMARY KEY, owner VARCHAR(40), branch INT,"
          + " balance DECIMAL(12, 2))");
      sql.execute("CREATE TABLE payment (id INT PRIMARY KEY, account INT REFERENCES account, amount INT)");
      db.setAutoCommit(false);
      populate(db);
      long sum = 0;
      for (String report : REPORTS) {
        try (ResultSet rows = sql.executeQuery(report)) {
          while (rows.next()) {
            for (int column = rows.getMetaData().getColumnCount(); column > 0; column--) {
              sum = mix(sum, rows.getString(column));
            }
          }
        }
      }
      return sum;
    }
  }

  private void populate(Connection db) throws SQLException {
    Rng rng = rng();
    try (var open = db.prepareStatement("INSERT INTO account VALUES (?, ?, ?, 1000)");
        var debit = db.prepareStatement("UPDATE account SET balance = balance - ? * 0.01 WHERE id = ?");
        var record = db.prepareStatement("INSERT INTO payment VALUES (?, ?, ?)")) {
      for (int id = 0; id < accounts; id++) {
        update(open, id, rng.word(), rng.nextInt(12));
      }
      db.commit();
      for (int id = 0; id < 3 * accounts; id++) {
        int account = rng.nextInt(accounts), amount = rng.nextInt(5_000);
        update(debit, amount, account);
        update(record, id, account, amount);
        if (id % 10 == 0) {
          db.rollback();
        } else {
          db.commit();
        }
      }
    }
  }

  private static void update(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    statement.executeUpdate();
  }
}
