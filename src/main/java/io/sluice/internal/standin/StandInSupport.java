package io.sluice.internal.standin;

import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;

/** What the stand-ins' servers have in common. */
public final class StandInSupport {
  private StandInSupport() {}

  /** A server on 127.0.0.1 that has not been started. */
  public static HttpServer bind(int port) throws IOException {
    // Head and body of a reply are written apart, and the second would wait 40 ms for an ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    return HttpServer.create(
        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
  }

  /** The constant that a user spells as {@code no-return}. Refuses an unknown name. */
  public static <E extends Enum<E>> E named(String what, String name, E[] constants) {
    List<String> names =
        Stream.of(constants).map(constant -> SqlValues.word(constant).replace('_', '-')).toList();
    if (!names.contains(name)) {
      throw new RefusedException(
          "Unknown %s \"%s\". %s".formatted(what, name, Problems.advice(name, names)));
    }
    return constants[names.indexOf(name)];
  }
}
