package io.sluice.watch;

import io.sluice.operate.Printable;
import io.sluice.process.Secrets;
import io.sluice.run.Failures;
import io.sluice.run.Installation;
import io.sluice.store.Rows;
import io.sluice.store.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the stored notices in order, each at least once. */
final class Messenger implements Chore {
  private static final Logger LOG = LoggerFactory.getLogger(Messenger.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int LONGEST_SUBJECT = 150;

  private final Installation installation;
  private final String uri;
  private final boolean mail;
  private final ProducerTemplate producer;
  private Duration pause = Duration.ZERO;
  private long pausesUntil = System.nanoTime();

  /** The sending that is under way. One that is late is waited for again, and not repeated. */
  private @Nullable FutureTask<Exchange> sending;

  private long sendingId;

  Messenger(Installation installation, String uri) {
    this.installation = installation;
    mail = uri.startsWith("smtp");
    boolean needsSubject = mail && !uri.matches("(?i).*subject=.*");
    this.uri = needsSubject ? uri + (uri.contains("?") ? "&" : "?") + "useHeaderSubject=true" : uri;
    producer = installation.context().createProducerTemplate();
  }

  @Override
  public String name() {
    return "notices";
  }

  @Override
  public boolean isDue(Session session, boolean last) {
    return System.nanoTime() - pausesUntil >= 0 && Notice.oldest(session).isPresent();
  }

  @Override
  public void work(Session session) {
    for (Optional<Notice> next = Notice.oldest(session);
        next.isPresent() && !installation.isStopping();
        next = Notice.oldest(session)) {
      session.rollback();
      Optional<String> failure = send(next.get());
      if (failure.isPresent()) {
        backOff(failure.get());
        return;
      }
      next.get().forget(session);
      session.commit();
      pause = Duration.ZERO;
    }
  }

  private void backOff(String reason) {
    if (pause.isZero()) {
      LOG.warn("Notices are kept until {} takes them: {}", Secrets.mask(uri), reason);
    }
    pause =
        pause.isZero()
            ? FIRST_PAUSE
            : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    pausesUntil = System.nanoTime() + pause.toNanos();
  }

  /** Returns why it has failed. On a thread of its own, a receiver that hangs delays no stop. */
  private Optional<String> send(Notice notice) {
    FutureTask<Exchange> task = sending;
    if (task == null || sendingId != notice.id()) {
      task =
          new FutureTask<>(
              () -> producer.send(uri, exchange -> fill(exchange.getMessage(), notice)));
      Thread thread = new Thread(task, "sluice-notice");
      thread.setDaemon(true);
      thread.start();
    }
    sending = task;
    sendingId = notice.id();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0 && !installation.isStopping()) {
      try {
        Exception failure = task.get(100, TimeUnit.MILLISECONDS).getException();
        sending = null;
        return Optional.ofNullable(failure).map(Failures::reasonOf);
      } catch (ExecutionException e) {
        sending = null;
        return Optional.of(Failures.reasonOf(Objects.requireNonNullElse(e.getCause(), e)));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (TimeoutException notYet) {
        // Look again whether Sluice is stopping.
      }
    }
    return Optional.of("it has not answered");
  }

  private void fill(Message message, Notice notice) {
    message.setHeader("SluiceNotice", notice.id());
    message.setHeader("SluiceEvent", Rows.word(notice.event()));
    message.setHeader("SluiceProcess", notice.process());
    if (notice.code() != null) {
      message.setHeader("SluiceCode", notice.code());
    }
    if (mail) {
      String line = Printable.of(notice.text());
      boolean fits = line.length() <= LONGEST_SUBJECT;
      message.setHeader(
          "Subject", "Sluice: " + (fits ? line : line.substring(0, LONGEST_SUBJECT) + "…"));
      message.setHeader(Exchange.CONTENT_TYPE, "text/plain; charset=UTF-8");
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setBody(notice.text() + "\n\n" + notice.at() + "\n");
    } else {
      message.setHeader(Exchange.CONTENT_TYPE, "application/json; charset=UTF-8");
      message.setBody(notice.json());
    }
  }
}
