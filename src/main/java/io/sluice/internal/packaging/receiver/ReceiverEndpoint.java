package io.sluice.internal.packaging.receiver;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectReader;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.run.camel.DatabaseSearch;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.camel.JsonMapBody;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.Enlistment;
import io.sluice.internal.run.version.KafkaHeader;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.commit.HostDatabase;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.failure.FailureScope;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint under {@code to}. It is opened at its first use, so that one which cannot be made
 * fails a run and not the start. Not thread-safe.
 */
public final class ReceiverEndpoint implements AutoCloseable {
  /** The code of the error of a message that the receiver has refused. */
  public static final String DELIVERY_FAILED = "DELIVERY_FAILED";

  private static final ObjectReader BODIES = StrictJson.MAPPER.readerFor(JsonMapBody.class);

  private final CamelContext context;
  private final Database database;
  private final Supplier<StepDatabases> databases;
  private final ReceiverRoute route;
  private final String process;
  private final String uri;
  private final boolean recorded;
  private final int fullPackage;
  private @Nullable Producer producer;
  private @Nullable SqlReceiver sql;
  private @Nullable Exchange lastSent;
  private @Nullable TableKnowledge tables;

  public ReceiverEndpoint(CamelContext context, Database database, PackageDefinition definition) {
    this.context = context;
    this.database = database;
    process = definition.name();
    uri = definition.to().text();
    databases = DatabaseSearch.from(uri, context, database);
    route = new ReceiverRoute(context, database, uri);
    recorded = definition.mode() != PackageDefinition.Mode.UNRECORDED;
    fullPackage = definition.packaging().messages();
  }

  /** Does nothing if it is open. Fails the run if the endpoint cannot be made. */
  public void open() {
    if (producer != null) {
      return;
    }
    try {
      JsonMapBody.makeConvertible(context);
      sql = uri.startsWith("sql:") ? SqlReceiver.start(context, uri, database) : null;
      Producer made =
          sql != null
              ? sql.endpoint().createProducer()
              : ProducerEndpoints.producerOf(context, withoutOverwriting());
      ServiceHelper.startService(made);
      producer = made;
    } catch (Exception e) {
      Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
      throw RunException.failed(
          "the endpoint under \"to\" cannot be used: " + Failures.reasonBehind(reason));
    }
  }

  /** Camel would write one message over another, unless the file's name has the message's id. */
  private String withoutOverwriting() {
    EndpointUri options = new EndpointUri(uri);
    boolean sharesNames =
        ProducerEndpoints.isFile(uri)
            && options
                .option("fileName")
                .filter(name -> !name.contains("sluicemessageid"))
                .isPresent();
    return sharesNames ? options.withDefault("fileExist", "Fail").text() : uri;
  }

  /**
   * Opens it, and has what it writes to Sluice's databases join the transaction of a session. The
   * caller sends within the attempts of the result, and closes that.
   */
  public Enlistment enlistIn(Session session, StepDatabases used, @Nullable HostDatabase host) {
    if (!used.writesFurther()) {
      route.requireFound();
    }
    open();
    if (sql == null) {
      // It may be a route of the host, which is to run as it would without Sluice.
      session.useHostZone();
    }
    if (tables == null || !tables.holdsFor(session)) {
      tables = new TableKnowledge(session);
    }
    return new Enlistment(session, used, tables.parameters(), host);
  }

  /** The databases that it writes to in a transaction that begins now. */
  public StepDatabases databases() {
    return databases.get();
  }

  /**
   * Its transactions in the host's database, if they get a receipt. Only one database can, and a
   * further one that is written to goes first.
   */
  public HostTransaction.@Nullable Plan host() {
    return databases.get().writesFurther() ? null : route.host();
  }

  /** Known once it is open. */
  public boolean takesBatches() {
    return sql != null && sql.batches();
  }

  /** Whether a rollback takes back all that it does. Known once it is open. */
  public boolean isUndoable() {
    return sql != null && sql.batches() && sql.inTransaction();
  }

  /** Sends one message, or any number if it takes batches. Throws what the endpoint has thrown. */
  public Exchange send(List<ReceiverMessage> messages) throws Exception {
    Producer started = Objects.requireNonNull(producer);
    lastSent = null;
    List<Exchange> each = new ArrayList<>(messages.size());
    for (ReceiverMessage message : messages) {
      each.add(exchangeOf(started.getEndpoint(), message));
    }
    Exchange exchange = each.get(0);
    if (takesBatches()) {
      exchange = started.getEndpoint().createExchange();
      exchange
          .getMessage()
          .setBody(
              fitOneStatement(each.size())
                  ? List.of(new NamedSqlParameters.Rows(each))
                  : each.iterator());
    }
    if (sql == null) {
      var unused = databases.get().units().offerTo(exchange);
    }
    lastSent = exchange;
    started.process(exchange);
    if (exchange.getException() != null) {
      throw exchange.getException();
    } else if (exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()) {
      throw new IllegalStateException("the route has asked for a rollback");
    }
    return exchange;
  }

  /** Only a full package does, since each other number of rows would be a new statement to plan. */
  private boolean fitOneStatement(int rows) {
    PlainInsert insert = Objects.requireNonNull(sql).insert();
    return insert != null
        && rows == fullPackage
        && insert.paysFor(rows)
        && Objects.requireNonNull(tables).allowsMultiRowInsert(insert);
  }

  private Exchange exchangeOf(Endpoint endpoint, ReceiverMessage message)
      throws JsonProcessingException {
    Exchange exchange = endpoint.createExchange();
    JsonMapBody body = BODIES.readValue(message.text());
    exchange.getMessage().setBody(body);
    List<RecordedMessage> members = message.members();
    RecordedMessage first = members.get(0);
    Map<String, Object> headers = exchange.getMessage().getHeaders();
    Object id = idOf(first);
    headers.put("SluiceMessageId", id);
    headers.put("SluiceProcess", process);
    headers.put("SluiceKey", first.key());
    headers.put(
        "SluiceInterface",
        members.size() == 1
            ? first.interfaceName()
            : members.stream()
                .map(RecordedMessage::interfaceName)
                .collect(Collectors.joining(",")));
    if (ProducerEndpoints.isHttp(uri)) {
      ProducerEndpoints.postAsJson(exchange.getMessage());
      // A key is any text of the sender's, which an HTTP header cannot always carry.
      headers.remove("SluiceKey");
      headers.put("SluiceInterface", first.interfaceName());
    } else if (uri.startsWith("kafka:")) {
      headers.put(KafkaHeader.KEY.text(), first.key());
    } else if (ProducerEndpoints.isFile(uri)) {
      ProducerEndpoints.nameFile(exchange.getMessage(), process, id);
      exchange.setProperty(ProducerEndpoints.KNOWN_BY_CONTENT, first.senderId() != null);
    }
    return exchange;
  }

  /**
   * With the global switch off, a message gets a new number each time that its sender sends it. So
   * the sender's id, where there is one, gives the header a value that stays the same.
   */
  private Object idOf(RecordedMessage message) {
    return recorded || message.senderId() == null
        ? message.id()
        : UUID.nameUUIDFromBytes(
                String.join("/", process, message.interfaceName(), message.senderId())
                    .getBytes(StandardCharsets.UTF_8))
            .toString();
  }

  /** Whose fault the failure of the last {@link #send} is. Ask once its writes have been undone. */
  public FailureScope scopeOf(Exception failure, TargetSession session) {
    return lastSent == null
        ? EndpointFailures.scopeOf(failure)
        : EndpointFailures.scopeOf(failure, lastSent, session);
  }

  @Override
  public void close() {
    ServiceHelper.stopService(producer);
    producer = null;
  }
}
