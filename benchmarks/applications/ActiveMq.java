// packages: libactivemq-java
// classpath: activemq-broker.jar activemq-client.jar activemq-openwire-legacy.jar geronimo-jms_1.1_spec.jar hawtbuf.jar
// classpath: geronimo-j2ee-management-1.1-spec.jar slf4j-api.jar slf4j-nop.jar
import javax.jms.Connection;
import javax.jms.DeliveryMode;
import javax.jms.JMSException;
import javax.jms.MapMessage;
import javax.jms.MessageConsumer;
import javax.jms.MessageProducer;
import javax.jms.Session;
import javax.jms.Topic;
import org.apache.activemq.ActiveMQConnectionFactory;

/** Publishes messages through a broker in the same process, with no socket, to subscribers that have selectors. */
public class ActiveMq extends Application {
  private static final int MESSAGES = 900;

  private final Connection connection =
      new ActiveMQConnectionFactory("vm://orders?marshal=true&broker.persistent=false&broker.useJmx=false")
          .createConnection();
  private final Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
  private final MessageConsumer[] subscribers = new MessageConsumer[3];
  private final MessageProducer publisher;

  public ActiveMq() throws JMSException {
    Topic topic = session.createTopic("orders");
    for (int i = 0; i < subscribers.length; i++) {
      subscribers[i] = session.createConsumer(topic, "region = " + i + " AND item LIKE 'item-%'");
    }
    publisher = session.createProducer(topic);
    publisher.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    connection.start();
  }

  @Override
  long run() throws JMSException {
    Rng rng = rng();
    for (int i = 0; i < input(MESSAGES); i++) {
      MapMessage order = session.createMapMessage();
      order.setIntProperty("region", i % subscribers.length);
      order.setStringProperty("item", "item-" + rng.word());
      order.setString("customer", rng.word());
      order.setLong("amount", i * 31L);
      publisher.send(order);
    }
    long sum = 0;
    for (int i = 0; i < MESSAGES; i++) {
      MapMessage order = (MapMessage) subscribers[i % subscribers.length].receive();
      sum = mix(mix(sum, order.getString("customer") + order.getStringProperty("item")), order.getLong("amount"));
    }
    return sum;
  }

  @Override
  void close() throws JMSException {
    connection.close();
  }
}
