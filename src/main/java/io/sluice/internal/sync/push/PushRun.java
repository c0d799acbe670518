package io.sluice.internal.sync.push;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.Direction;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.pull.QueryChunks;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.write.DocumentCount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run from SQL to Domino: the changed rows, each against its document as that is now. */
public final class PushRun extends Direction {
  /** Few, so that a document is fresh when it is written to. */
  private static final int PAGE = 50;

  /** Rows that change meanwhile, and documents that do, get so many more turns in the same run. */
  private static final int FURTHER_ROUNDS = 3;

  private final Run run;
  private final BulkDocumentReader rereading;
  private final HeldWrites refusals;
  private final DominoFailures outage;
  private final WriteVerifier readBack;
  private final DocumentUpdater sender;
  private final DocumentCreator creator;

  /** The ids in the change table that were read before the rows of the chunk in hand. */
  private final Map<String, List<Long>> entries = new LinkedHashMap<>();

  private long denied;

  public PushRun(Job job) {
    super(job, false, true);
    run = job.run();
    rereading = new BulkDocumentReader(job.domino(), job.outage());
    refusals = new HeldWrites(job);
    outage = job.outage();
    readBack = new WriteVerifier(job);
    sender = new DocumentUpdater(job, refusals, readBack);
    creator = new DocumentCreator(job, refusals, readBack);
    if (job.definition().back().creates()) {
      job.tables().unnameCopies();
    }
    refusals.requeue();
    then(this::round);
    if (job.definition().back().creates()) {
      then(creator::pass);
    }
    for (int i = 0; i < FURTHER_ROUNDS; i++) {
      then(
          () ->
              outage.isUnderWay() || sender.withholds() || denied > 0 ? Optional::empty : round());
    }
  }

  private Pass round() {
    long last = job.changes().lastId();
    int size = Math.min(PAGE, QueryChunks.sizeOfChunks(job.plan()));
    Set<String> open = new LinkedHashSet<>();
    return new Pass() {
      private long after;

      @Override
      public Optional<List<MergedDocument>> next() {
        if (!open.isEmpty()) {
          return Optional.of(read(open));
        }
        entries.clear();
        for (ChangeLog.Change change : job.changes().between(after, last, 10 * PAGE)) {
          if (entries.size() == size && !entries.containsKey(change.unid())) {
            break;
          }
          entries.computeIfAbsent(change.unid(), any -> new ArrayList<>()).add(change.id());
          after = change.id();
        }
        entries
            .keySet()
            .forEach(
                unid -> {
                  if (Document.isUnid(unid)) {
                    open.add(unid);
                  } else {
                    done(unid);
                  }
                });
        run.checkpoint();
        return entries.isEmpty() ? Optional.empty() : Optional.of(List.of());
      }
    };
  }

  private List<MergedDocument> read(Set<String> open) {
    BulkDocumentReader.Answers answers = rereading.nextWithRevisions(open);
    denied += answers.denied().size();
    Map<String, MainRow> rows = job.tables().rowsOf(answers.missing());
    refusals.expect(answers.missing());
    for (String unid : answers.missing()) {
      // If it is only hidden, the comparison that finds it again also finds the edit.
      MainRow row = rows.get(unid);
      if (row == null) {
        sender.forget(unid);
      } else if (row.isActive()) {
        SyncCheckpoint.oweReconciliation(job.session(), run.process());
      } else if (job.definition().removal().whenDeleted() == RemovalPolicy.Treatment.REMOVE) {
        // No comparison merges a document outside the selection, so this waits for it or the row's
        // end.
        continue;
      }
      refusals.end(unid, false);
      DocumentCount.SKIPPED.count(run, false);
      done(unid);
    }
    run.checkpoint();
    return answers.found().stream()
        .map(document -> new MergedDocument(job.plan(), document, null))
        .toList();
  }

  private void done(String unid) {
    job.changes().delete(entries.getOrDefault(unid, List.of()));
  }

  @Override
  public void written(List<MergedDocument> candidates) {
    // What is about to be sent must be on record, in case the reply is lost.
    run.checkpoint();
    refusals.expect(candidates.stream().map(MergedDocument::unid).toList());
    if (candidates.stream().anyMatch(candidate -> candidate.fate == MergedDocument.Fate.DELETING)) {
      sender.weighDeletions();
    }
    for (MergedDocument candidate : candidates) {
      job.pulse();
      DocumentUpdater.Outcome outcome =
          candidate.fate == MergedDocument.Fate.OVERTAKEN
              ? DocumentUpdater.Outcome.LATER
              : sender.send(candidate);
      if (!creator.takeMade(candidate.unid()) || outcome.tally() == DocumentCount.HELD) {
        outcome.tally().count(run, outcome.released());
      }
      if (outcome.done()) {
        done(candidate.unid());
      }
      run.checkpoint();
    }
  }

  @Override
  public void conclude() {
    if (denied > 0) {
      run.warn(denied + " changed rows wait, since Domino denies their documents");
    }
    readBack.conclude();
    sender.conclude();
    outage.throwIfAny();
  }
}
