package io.sluice.internal.packaging.correction;

import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Has held records tried again. Its chunks have only their ids. A record is read when it is its
 * turn, since it may be large, and an earlier one may change what is to become of it.
 *
 * @param pageAfter gives the next ids above the one that it is given
 */
record HeldMessagesPass(LongFunction<List<Long>> pageAfter, Consumer<List<Long>> retry)
    implements Pass<Long, List<Long>> {

  @Override
  public Source<Long> open() {
    AtomicLong last = new AtomicLong();
    return () -> {
      List<Long> ids = pageAfter.apply(last.get());
      ids.forEach(last::set);
      return ids;
    };
  }

  @Override
  public List<Long> evaluate(List<Long> ids) {
    return ids;
  }

  @Override
  public Applied apply(List<Long> ids) {
    retry.accept(ids);
    return Applied.NOTHING;
  }
}
