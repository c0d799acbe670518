package io.sluice.internal.watch;

import io.sluice.internal.support.Digests;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.ContentType;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.InternetHeaders;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeUtility;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parts of a mail that decide whether it triggers a process.
 *
 * @param sender the bare address, or empty unless there is exactly one
 * @param lines the subject, and then the sender's own lines of text
 * @param automatic whether it is an automatic reply, which may quote a command
 * @param digest the same whenever this mail is offered
 */
record IncomingMail(String sender, List<String> lines, boolean automatic, String digest) {
  private static final int MAX_BYTES = 256 * 1024;
  private static final int MAX_DEPTH = 5;
  private static final Pattern COMMAND = Pattern.compile("(?iU)\\s*run\\s+([\\w.-]*\\w)");

  /** Where a mail program begins to quote an earlier mail. */
  private static final Pattern QUOTATION =
      Pattern.compile(
          "(?iU)\\s*(>|-{2,} ?\\w.*-{2,}|_{10,}|(from|von|van|d[ea]|od|fra|från)\\s?:\\s).*");

  /** Throws only if the mailbox fails. The unreadable parts of a malformed mail count as empty. */
  static IncomingMail of(MimeMessage message) throws MessagingException, IOException {
    String sender = senderOf(message);
    String id = header(message, "Message-ID");
    String subject = Objects.toString(message.getSubject(), "");
    List<String> lines =
        Stream.concat(
                Stream.of(subject),
                textOf(message).lines().takeWhile(line -> !QUOTATION.matcher(line).matches()))
            .toList();
    return new IncomingMail(
        sender,
        lines,
        header(message, "Auto-Submitted").toLowerCase(Locale.ROOT).contains("auto-replied"),
        Digests.of(
            String.join(
                "\n",
                id.isEmpty() ? header(message, "Received") : id,
                header(message, "Date"),
                sender,
                subject)));
  }

  /** What follows "run" at the start of the first line that has it. */
  Optional<String> name() {
    return lines.stream()
        .map(COMMAND::matcher)
        .filter(Matcher::lookingAt)
        .map(it -> it.group(1))
        .findFirst();
  }

  /** Whether it has the secret by itself, and not as part of a longer word. */
  boolean has(String secret) {
    Pattern alone = Pattern.compile("(?U)(?<![\\w-])" + Pattern.quote(secret) + "(?![\\w-])");
    return lines.stream().anyMatch(line -> alone.matcher(line).find());
  }

  @Override
  public String toString() {
    return "a mail from " + sender;
  }

  private static String header(Message message, String name) throws MessagingException {
    String[] values = message.getHeader(name);
    return values == null ? "" : String.join(",", values);
  }

  private static String senderOf(Message message) throws MessagingException {
    try {
      InternetAddress[] from = InternetAddress.parseHeader(header(message, "From"), true);
      return from.length == 1 ? Objects.toString(from[0].getAddress(), "") : "";
    } catch (AddressException e) {
      return "";
    }
  }

  /** Fetches the bytes before parsing them, to tell a failing mailbox from a malformed mail. */
  private static String textOf(MimeMessage message) throws MessagingException, IOException {
    InternetHeaders headers = new InternetHeaders();
    Collections.list(message.getAllHeaderLines()).forEach(headers::addHeaderLine);
    byte[] content;
    try (InputStream in = message.getRawInputStream()) {
      content = in.readNBytes(MAX_BYTES);
    }
    try {
      return textOf(new MimeBodyPart(headers, content), 0);
    } catch (MessagingException | IOException | IllegalArgumentException unreadable) {
      return "";
    }
  }

  /** The first part that is text and no attachment. */
  private static String textOf(Part part, int depth) throws MessagingException, IOException {
    if (part.isMimeType("multipart/*")
        && depth < MAX_DEPTH
        && part.getContent() instanceof Multipart parts) {
      for (int i = 0; i < parts.getCount(); i++) {
        String text = textOf(parts.getBodyPart(i), depth + 1);
        if (!text.isBlank()) {
          return text;
        }
      }
    }
    if (!part.isMimeType("text/*") || Part.ATTACHMENT.equalsIgnoreCase(part.getDisposition())) {
      return "";
    }
    String charset = new ContentType(part.getContentType()).getParameter("charset");
    try (InputStream in = part.getInputStream()) {
      String text =
          new String(
              in.readNBytes(MAX_BYTES),
              charset == null ? "UTF-8" : MimeUtility.javaCharset(charset));
      return part.isMimeType("text/html") ? withoutMarkup(text) : text;
    }
  }

  private static String withoutMarkup(String html) {
    return html.replaceAll("(?i)<(?:blockquote|hr)\\b", "\n>\n<")
        .replaceAll("(?i)<(?:br|/?p|/?div)\\b[^<>]*+>", "\n")
        .replaceAll("<[^<>]*+>", "")
        .replace("&nbsp;", " ")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&amp;", "&");
  }
}
