package io.sluice.internal.packaging.receiver;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.delivery.OutgoingBodies;
import io.sluice.internal.packaging.delivery.OutgoingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.camel.JsonMapBody;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.ParameterDialect;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.store.vendor.Vendors;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.SqlEndpoint;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcUtils;

/** The endpoint under {@code to}. It is opened at its first use. Not thread-safe. */
public final class ReceiverEndpoint implements AutoCloseable {
  /** These return no rows, which a batch could not. */
  private static final Pattern BATCHABLE =
      Pattern.compile("(?is)\\s*(insert|update|delete|merge)\\s(?!.*(\\breturning\\b|;\\s*\\S)).*");

  private final CamelContext context;
  private final DataSource own;
  private final String process;
  private final String uri;
  private final boolean recorded;
  private final AmbiguousAnswers answers = new AmbiguousAnswers();
  private @Nullable Producer producer;
  private @Nullable Exchange last;
  private boolean batches;
  private boolean undoable;

  public ReceiverEndpoint(CamelContext context, DataSource own, PackageDefinition definition) {
    this.context = context;
    this.own = own;
    process = definition.name();
    uri = definition.to().text();
    recorded = definition.mode() != PackageDefinition.Mode.UNRECORDED;
  }

  /** Fails the run if the endpoint cannot be made. */
  public void open() {
    if (producer != null) {
      return;
    }
    try {
      JsonMapBody.makeConvertible(context);
      Producer made =
          uri.startsWith("sql:")
              ? sqlEndpoint().createProducer()
              : ProducerEndpoints.producerOf(context, withoutOverwriting());
      ServiceHelper.startService(made);
      producer = made;
    } catch (Exception e) {
      Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
      throw RunException.failed(
          "the endpoint under \"to\" cannot be used: " + Failures.reasonBehind(reason));
    }
  }

  /** Camel would write one message over another, unless the name is the message's own. */
  private String withoutOverwriting() {
    EndpointUri options = new EndpointUri(uri);
    return ProducerEndpoints.isFile(uri)
            && options
                .option("fileName")
                .filter(name -> !name.contains("sluicemessageid"))
                .isPresent()
        ? options.withDefault("fileExist", "Fail").text()
        : uri;
  }

  /** An endpoint of its own, since its options are changed. A host's component stays as it is. */
  private Endpoint sqlEndpoint() throws Exception {
    SqlComponent component = context.getComponent("sql", SqlComponent.class);
    if (component.getDataSource() == null && !new EndpointUri(uri).sets("dataSource")) {
      component = new SqlComponent(context);
      component.setDataSource(own);
      component.start();
    }
    SqlEndpoint endpoint = (SqlEndpoint) component.createEndpoint(uri);
    DataSource source = endpoint.getDataSource();
    boolean joins =
        own.equals(
            source instanceof TransactionAwareDataSourceProxy proxy
                ? proxy.getTargetDataSource()
                : source);
    Optional<NamedSqlParameters> values = NamedSqlParameters.of(endpoint);
    ParameterDialect dialect =
        JdbcUtils.extractDatabaseMetaData(
            source, metadata -> Vendors.parameterDialectOf(metadata.getConnection()));
    values.ifPresent(it -> it.configure(endpoint, dialect));
    batches =
        values.filter(it -> !it.varies()).isPresent()
            && BATCHABLE.matcher(endpoint.getQuery()).matches();
    undoable = batches && joins;
    endpoint.setBatch(batches);
    // With this option a batch is a transaction of its own, which is right for another database
    // only.
    endpoint.setBatchAutoCommitDisabled(!joins);
    endpoint.start();
    return endpoint;
  }

  public AmbiguousAnswers answers() {
    return answers;
  }

  public boolean takesBatches() {
    return batches;
  }

  /** Whether it does nothing that a rollback would not take back. */
  public boolean isUndoable() {
    return undoable;
  }

  /** Sends several parcels only if it takes batches. */
  public Exchange send(List<OutgoingMessage> parcels, OutgoingBodies contents) throws Exception {
    Producer started = Objects.requireNonNull(producer);
    last = null;
    List<Exchange> each = new ArrayList<>(parcels.size());
    for (OutgoingMessage parcel : parcels) {
      each.add(exchangeOf(started.getEndpoint(), parcel, contents));
    }
    Exchange exchange = batches ? started.getEndpoint().createExchange() : each.get(0);
    if (batches) {
      exchange.getMessage().setBody(each.iterator());
    }
    last = exchange;
    started.process(exchange);
    if (exchange.getException() != null) {
      throw exchange.getException();
    } else if (exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()) {
      throw new IllegalStateException("the route has asked for a rollback");
    }
    return exchange;
  }

  private Exchange exchangeOf(Endpoint endpoint, OutgoingMessage parcel, OutgoingBodies contents)
      throws JsonProcessingException {
    Exchange exchange = endpoint.createExchange();
    exchange.getMessage().setBody(contents.bodyOf(parcel));
    List<RecordedMessage> members = contents.membersOf(parcel);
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
      // A key is the sender's text, which a header of HTTP cannot always carry.
      headers.remove("SluiceKey");
      headers.put("SluiceInterface", first.interfaceName());
    } else if (uri.startsWith("kafka:")) {
      headers.put("CamelKafkaKey", first.key());
    } else if (ProducerEndpoints.isFile(uri)) {
      ProducerEndpoints.nameFile(exchange.getMessage(), process, id);
      exchange.setProperty(ProducerEndpoints.KNOWN_BY_CONTENT, first.senderId() != null);
    }
    return exchange;
  }

  /** A message that is not recorded gets a new number each time that it is sent. */
  private Object idOf(RecordedMessage message) {
    return recorded || message.senderId() == null
        ? message.id()
        : UUID.nameUUIDFromBytes(
                String.join("/", process, message.interfaceName(), message.senderId())
                    .getBytes(StandardCharsets.UTF_8))
            .toString();
  }

  /** How far the failure of the last sending reaches, once that has been undone. */
  public FailureScope scopeOf(Exception failure, Session session) {
    return last == null
        ? EndpointFailures.scopeOf(failure)
        : EndpointFailures.scopeOf(failure, last, session);
  }

  @Override
  public void close() {
    ServiceHelper.stopService(producer);
    producer = null;
  }
}
