package io.sluice.cli;

import io.sluice.Sluice;
import io.sluice.internal.cli.Cli;
import io.sluice.internal.cli.OutOfMemoryExit;
import io.sluice.internal.cli.output.Logging;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.process.settings.MachineZone;
import java.util.Locale;

/** The entry point of the {@code sluice} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    MachineZone.replaceByUtc();
    // H2's upper(), week numbers and names of months go by the default locale.
    Locale.setDefault(Locale.US);
    // H2 reads this once, when it is loaded, and would otherwise listen on every interface.
    System.setProperty("h2.bindAddress", "127.0.0.1");
    // H2 would hash every value to share it with equal ones, which costs more than it saves.
    System.setProperty("h2.objectCache", "false");
    // Limits a request and a response in seconds, so that no client keeps a thread forever.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "300");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "3600");
    Logging.install();
    OutOfMemoryExit.install();
    System.exit(new Cli(Shell.ofThisProcess(), Sluice::kinds).execute(arguments));
  }
}
