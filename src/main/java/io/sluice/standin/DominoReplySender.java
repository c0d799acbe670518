package io.sluice.standin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.sun.net.httpserver.HttpExchange;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DominoReply;
import io.sluice.internal.standin.DominoThrottle;
import java.io.IOException;

/** Sends one reply, with the fault of its scene. An exception from here drops the connection. */
record DominoReplySender(HttpExchange http, DominoScript.Scene scene, DominoThrottle pace) {
  void send(DominoReply reply) throws IOException {
    pace.awaitReply();
    switch (scene.fault()) {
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
    boolean halved = scene.fault().halves() && !onlyForArrays();
    int length = halved ? content.length / 2 : content.length;
    http.getResponseHeaders().set("Content-Type", reply.type());
    // The length 0 asks for chunks, in which the reply can end early and in good order.
    http.sendResponseHeaders(
        reply.status(), scene.fault() == DominoFault.UNCLOSED ? 0 : content.length);
    int piece = 1 << 16;
    for (int at = 0; at < length; at += piece) {
      http.getResponseBody().write(content, at, Math.min(piece, length - at));
    }
    if (halved && scene.fault() != DominoFault.UNCLOSED) {
      http.getResponseBody().flush();
      breakOff();
    }
  }

  private boolean onlyForArrays() {
    return scene.fault() == DominoFault.ERROR_ELEMENT || scene.fault() == DominoFault.SHORT;
  }

  private void sendArray(DominoReply.Array array) throws IOException {
    http.getResponseHeaders().set("Content-Type", DominoReply.JSON);
    http.sendResponseHeaders(200, 0);
    // Never closed, since that would close the array and end the chunks in spite of a fault.
    JsonGenerator out = DominoJson.MAPPER.createGenerator(http.getResponseBody());
    SerializerProvider provider = DominoJson.MAPPER.getSerializerProviderInstance();
    long began = System.nanoTime();
    out.writeStartArray();
    int size = scene.fault().halves() ? array.size() / 2 : array.size();
    for (int index = 0; index <= size; index++) {
      if (index == Math.min(size, scene.midway().elements())) {
        out.flush();
        scene.midway().action().run();
      }
      if (index < size) {
        pace.awaitElement(index, began);
        array.element().apply(index).serialize(out, provider);
      }
    }
    if (scene.fault() == DominoFault.ERROR_ELEMENT) {
      out.writeTree(new DominoErrorReply(500, "The rest could not be read").json());
    }
    if (!scene.fault().halves() || onlyForArrays()) {
      out.writeEndArray();
    }
    out.flush();
    if (scene.fault() == DominoFault.CUT || scene.fault() == DominoFault.STALL) {
      breakOff();
    }
  }

  private void breakOff() throws IOException {
    if (scene.fault() == DominoFault.HANG || scene.fault() == DominoFault.STALL) {
      try {
        scene.switched().await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    throw new IOException("The fault " + scene.fault() + " drops the connection");
  }
}
