package io.sluice.standin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.standin.DominoErrorReply;
import io.sluice.internal.standin.DominoReply;
import io.sluice.standin.DominoDocument.Attachment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls on the attachments of one document. */
record DominoFiles(DominoExchange exchange, DominoDocument document) {
  private static final Pattern BOUNDARY =
      Pattern.compile("(?i)multipart/form-data;.*boundary=\"?([^\";]+)");
  private static final Pattern FILE_NAME =
      Pattern.compile("(?i);\\s*filename=\"((?:[^\"\\\\]|\\\\.)++)\"");

  DominoReply names() {
    ObjectNode reply = DominoJson.object();
    ArrayNode files = reply.putArray("Files");
    boolean detailed =
        Boolean.parseBoolean(exchange.parameter("includeAttachmentMetadata", "false"))
            && !exchange.has(DominoQuirk.NO_ATTACHMENT_METADATA);
    for (Attachment file : document.attachments()) {
      if (detailed) {
        String time = exchange.json().time(file.modified(), 1);
        files
            .addObject()
            .put("filename", file.name())
            .put("size", file.content().remaining())
            .put("created", time)
            .put("modified", time);
      } else {
        files.add(file.name());
      }
    }
    return DominoReply.of(reply);
  }

  DominoReply download() {
    return new DominoReply.Whole(200, "application/octet-stream", named().content());
  }

  Attachment named() {
    String name = exchange.argument(1);
    return document
        .attachment(name)
        .orElseThrow(() -> new DominoErrorReply(404, "The document has no attachment " + name));
  }

  DominoReply upload(DominoDatabase database) {
    ObjectNode reply = DominoJson.object().put("status", "upload complete");
    ArrayNode stored = reply.putArray("filename");
    for (Attachment part : parts()) {
      String name = freeName(database.document(document.unid()), part.name());
      database.attach(document.unid(), name, part.content().array());
      stored.add(name);
    }
    return DominoReply.of(reply);
  }

  /** A name that is taken is not replaced: a.png becomes a-2.png. */
  private static String freeName(DominoDocument current, String wanted) {
    String name = wanted;
    for (int copy = 2; current.attachment(name).isPresent(); copy++) {
      name = wanted.replaceFirst("(\\.[^.]*)?$", "-" + copy + "$0");
    }
    return name;
  }

  private List<Attachment> parts() {
    Matcher boundary = BOUNDARY.matcher(exchange.contentType());
    if (!boundary.lookingAt()) {
      throw new DominoErrorReply(400, "The Content-Type must be multipart/form-data");
    }
    byte[] content = exchange.content();
    // Latin-1 gives one character for each byte, so positions in the text are positions in it.
    String text = new String(content, StandardCharsets.ISO_8859_1);
    String delimiter = "--" + boundary.group(1);
    List<Attachment> parts = new ArrayList<>();
    int at = text.indexOf(delimiter);
    while (!text.startsWith(delimiter + "--", at)) {
      int body = text.indexOf("\r\n\r\n", at) + 4;
      int end = text.indexOf("\r\n" + delimiter, body);
      if (at < 0 || body < at + 4 || end < 0) {
        throw new DominoErrorReply(400, "The multipart body is not complete");
      }
      Matcher name = FILE_NAME.matcher(new String(content, at, body - at, StandardCharsets.UTF_8));
      if (name.find()) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOfRange(content, body, end));
        parts.add(new Attachment(name.group(1).replace("\\\"", "\""), document.modified(), bytes));
      }
      at = end + 2;
    }
    if (parts.isEmpty()) {
      throw new DominoErrorReply(400, "The body has no file");
    }
    return parts;
  }
}
