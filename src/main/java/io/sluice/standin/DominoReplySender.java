package io.sluice.standin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.sun.net.httpserver.HttpExchange;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DominoReply;
import io.sluice.internal.standin.DominoThrottle;
import java.io.IOException;

/**
 * Sends one reply, with the fault that is set up for it. An exception from here drops the
 * connection.
 */
record DominoReplySender(
    HttpExchange http, DominoScript.RequestSetup setup, DominoThrottle throttle) {
  void send(DominoReply reply) throws IOException {
    throttle.awaitReply();
    switch (setup.fault()) {
      case LOSE, DROP, HANG -> breakOff();
      case GATEWAY -> sendWhole(DominoReply.page(504, "Gateway Time-out"));
      default -> {
        if (reply instanceof DominoReply.Array array) {
          sendArray(array);
        } else {
          sendWhole((DominoReply.Whole) reply);
        }
      }
    }
    http.close();
  }

  private void sendWhole(DominoReply.Whole reply) throws IOException {
    byte[] content = reply.content().array();
    boolean halved = setup.fault().halves() && !onlyForArrays();
    int length = halved ? content.length / 2 : content.length;
    http.getResponseHeaders().set("Content-Type", reply.type());
    // The length 0 asks for chunks, in which the reply can end early and in good order.
    http.sendResponseHeaders(
        reply.status(), setup.fault() == DominoFault.UNCLOSED ? 0 : content.length);
    int piece = 1 << 16;
    for (int at = 0; at < length; at += piece) {
      http.getResponseBody().write(content, at, Math.min(piece, length - at));
    }
    if (halved && setup.fault() != DominoFault.UNCLOSED) {
      http.getResponseBody().flush();
      breakOff();
    }
  }

  private boolean onlyForArrays() {
    return setup.fault() == DominoFault.ERROR_ELEMENT || setup.fault() == DominoFault.SHORT;
  }

  private void sendArray(DominoReply.Array array) throws IOException {
    http.getResponseHeaders().set("Content-Type", DominoReply.JSON);
    http.sendResponseHeaders(200, 0);
    // Never closed, since that would close the array and end the chunks in spite of a fault.
    JsonGenerator out = DominoJson.MAPPER.createGenerator(http.getResponseBody());
    SerializerProvider provider = DominoJson.MAPPER.getSerializerProviderInstance();
    long began = System.nanoTime();
    out.writeStartArray();
    int size = setup.fault().halves() ? array.size() / 2 : array.size();
    for (int index = 0; index <= size; index++) {
      if (index == Math.min(size, setup.midway().elements())) {
        out.flush();
        setup.midway().action().run();
      }
      if (index < size) {
        throttle.awaitElement(index, began);
        array.element().apply(index).serialize(out, provider);
      }
    }
    if (setup.fault() == DominoFault.ERROR_ELEMENT) {
      out.writeTree(new DominoErrorReply(500, "The rest could not be read").json());
    }
    if (!setup.fault().halves() || onlyForArrays()) {
      out.writeEndArray();
    }
    out.flush();
    if (setup.fault() == DominoFault.CUT || setup.fault() == DominoFault.STALL) {
      breakOff();
    }
  }

  private void breakOff() throws IOException {
    if (setup.fault() == DominoFault.HANG || setup.fault() == DominoFault.STALL) {
      try {
        setup.switched().await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    throw new IOException("The fault " + setup.fault() + " drops the connection");
  }
}
