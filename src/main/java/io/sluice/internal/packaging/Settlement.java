package io.sluice.internal.packaging;

import io.sluice.internal.packaging.PackageDefinition.Mode;
import io.sluice.internal.quarantine.Ledger;
import io.sluice.internal.quarantine.RecordError;
import io.sluice.internal.run.Counts;
import io.sluice.internal.run.Failures;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down what has become of each message of a package. */
final class Settlement {
  static final String DELIVERY_FAILED = "DELIVERY_FAILED";

  private final PackageDefinition definition;
  private final Session session;
  private final Packer.Load load;
  private final Contents contents;
  private final Instant now;
  private final @Nullable Long delivery;
  private final Sidings sidings;
  private final Ledger ledger;
  private final List<Long> delivered = new ArrayList<>();
  private final List<Long> collected = new ArrayList<>();
  private final Map<String, List<Long>> parked = new LinkedHashMap<>();

  /** The sidings that have a held record afterwards. */
  private final Set<String> held = new HashSet<>();

  /** The sidings of parcels that the courier has not got to. */
  private final Set<String> unsent = new LinkedHashSet<>();

  private long failed;
  private long released;

  Settlement(Dispatch dispatch, Session session, Packer.Load load, Contents contents) {
    definition = dispatch.definition();
    delivery = dispatch.delivery();
    this.session = session;
    this.load = load;
    this.contents = contents;
    now = dispatch.clock().get();
    sidings = new Sidings(session, definition.name());
    ledger = new Ledger(definition.name(), now);
  }

  Counts write(Sorting sorting, Instant closedAt) {
    if (!load.sidings().isEmpty()) {
      sidings.unpark(load.messages().stream().map(Message::id).toList());
    }
    parked.putAll(sorting.blocked);
    sorting.parcels.forEach(this::settle);
    if (sorting.collector != null) {
      keep(sorting.collector);
    }
    if (!load.retries().isEmpty()) {
      ledger.write(session);
    }
    sidings.park(parked);
    sidings.passed(load.sidings().stream().filter(name -> !held.contains(name)).toList());
    unsent.stream().filter(name -> !held.contains(name)).forEach(sidings::open);
    mark(closedAt);
    return new Counts(delivered.size() + failed, delivered.size(), 0, 0, 0, failed, released);
  }

  private void settle(Parcel parcel) {
    if (parcel.delivered) {
      delivered.addAll(parcel.members);
    }

    if (parcel.record != null) {
      settleRetry(parcel, parcel.record.id());
    } else if (parcel.failure != null) {
      hold(parcel, errorOf(parcel.failure));
    } else if (!parcel.delivered) {
      park(parcel.siding, parcel.members);
      unsent.add(parcel.siding);
    }
  }

  private void settleRetry(Parcel parcel, long record) {
    if (parcel.delivered) {
      ledger.release(record);
      sidings.unpark(parcel.members);
      released += parcel.members.size();
      return;
    }
    held.add(parcel.siding);
    if (parcel.failure != null) {
      ledger.recheck(record, List.of(errorOf(parcel.failure)));
      sidings.stop(parcel.siding);
      failed += parcel.members.size();
    }
  }

  private static RecordError errorOf(Exception failure) {
    return new RecordError(DELIVERY_FAILED, "to", Failures.reasonBehind(failure));
  }

  /** One at a time, since each may be as large as a record can be. */
  private void hold(Parcel parcel, RecordError error) {
    contents.fetch(List.of(parcel));
    Message first = contents.membersOf(parcel).get(0);
    String text = contents.textOf(parcel);
    boolean bundled = parcel.reason != null;
    String rowKey = bundled || first.senderId() == null ? first.key() : first.senderId();
    Ledger own = new Ledger(definition.name(), now);
    Ledger.Entry entry =
        own.hold(
            HeldText.holding(
                rowKey, new Arrival.Origin(first.source(), first.line(), null), text, delivery),
            List.of(error));
    if (new Standbys(session).stepIn(parcel.members)) {
      entry.supersede();
      own.write(session);
      park(parcel.siding, parcel.members);
      unsent.add(parcel.siding);
      return;
    }
    own.write(session);
    failed += parcel.members.size();
    sidings.hold(parcel.siding, parcel.members, entry.id(), bundled);
    held.add(parcel.siding);
  }

  private void park(String siding, List<Long> messages) {
    parked.computeIfAbsent(siding, any -> new ArrayList<>()).addAll(messages);
  }

  /** An instance that was opened behind an undelivered bundle must not overtake it. */
  private void keep(Collector collector) {
    Set<Long> inHand = load.messages().stream().map(Message::id).collect(Collectors.toSet());
    List<Instance> open = new ArrayList<>();
    for (Instance instance : collector.open()) {
      if (held.contains(instance.siding()) || unsent.contains(instance.siding())) {
        park(instance.siding(), instance.members);
      } else {
        open.add(instance);
        instance.members.stream().filter(inHand::contains).forEach(collected::add);
      }
    }
    new Instances(session, definition.name()).replace(collector.stored(), open);
  }

  private void mark(Instant closedAt) {
    Long packageId = definition.mode() == Mode.PACKAGED ? storePackage(closedAt) : null;
    MessageTable table = new MessageTable(session);
    table.deliver(delivered, packageId, now);
    table.collect(collected, packageId);
    if (definition.mode() == Mode.UNRECORDED) {
      table.forgetUnlisted(delivered);
    }
  }

  /** A package has the messages that it is the first to deliver or to collect. */
  private @Nullable Long storePackage(Instant closedAt) {
    Map<Long, Message> known = new HashMap<>();
    load.messages().forEach(message -> known.put(message.id(), message));
    List<Long> retried = load.retries().stream().flatMap(it -> it.members.stream()).toList();
    known.putAll(new MessageTable(session).read(retried, 0));
    List<Message> own =
        Stream.concat(delivered.stream(), collected.stream())
            .map(known::get)
            .filter(it -> it != null && !it.packaged())
            .toList();
    if (own.isEmpty()) {
      return null;
    }
    long id = session.nextId("sluice_package_id");
    session.update(
        "insert into sluice_package (id, process, messages, bytes, created_at, delivered_at) values (?, ?, ?, ?, ?, ?)",
        id,
        definition.name(),
        own.size(),
        own.stream().mapToLong(Message::bytes).sum(),
        closedAt,
        now);
    return id;
  }
}
