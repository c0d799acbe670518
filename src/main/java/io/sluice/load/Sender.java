package io.sluice.load;

import io.sluice.format.RecordReader;
import io.sluice.run.Delivery;
import io.sluice.run.Run;
import java.io.IOException;

/** Where the deliveries of a load come from, and how they are read. */
sealed interface Sender permits FileSender, QuerySender {

  /** Gives the run a delivery, if it is to have one and has not taken one over. */
  void stage(Run run);

  RecordReader open(Delivery delivery) throws IOException;
}
