package io.sluice.internal.process.settings;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.value.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The mailbox whose mails start processes, and who may send them.
 *
 * @param uri of a Camel mail endpoint
 * @param senders in lower case: addresses, and domains as {@code @example.org}
 */
public record Mailbox(String uri, List<String> senders, String secret) {
  public Mailbox {
    senders = List.copyOf(senders);
  }

  static String checkedUri(String text) {
    if (!text.matches("(imap|pop3)s?:.+")) {
      throw new IllegalArgumentException(
          "this is not a mailbox such as imaps://mail.example.org?username=sluice&password=…");
    }
    if (text.startsWith("pop3") && !text.contains("delete=true")) {
      throw new IllegalArgumentException(
          "POP3 cannot mark a mail as seen, so it needs delete=true");
    }
    return text;
  }

  static List<String> parseSenders(String text) {
    List<String> senders = new ArrayList<>();
    for (String sender : text.toLowerCase(Locale.ROOT).split("[,;\\s]+", 0)) {
      if (!sender.matches("[^@<>]*@[^@<>*]+")) {
        throw Scalars.refusal(sender, "an address, or a domain such as @example.org");
      }
      senders.add(sender.replaceFirst("^\\*@", "@"));
    }
    return senders;
  }

  public boolean allows(String address) {
    String lower = address.toLowerCase(Locale.ROOT);
    int at = lower.lastIndexOf('@');
    return at > 0 && (senders.contains(lower) || senders.contains(lower.substring(at)));
  }

  @Override
  public String toString() {
    return Secrets.mask(uri);
  }
}
