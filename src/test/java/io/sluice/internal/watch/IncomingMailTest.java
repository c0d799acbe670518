package io.sluice.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncomingMailTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"<blockquote>", "<hr style=\"width:98%\">", "<b>De&nbsp;:</b> Olga", "Van: Olga"})
  void aReplyRepeatsNoCommandThatItQuotes(String opening) throws MessagingException, IOException {
    assertThat(mail("").name()).contains("rates");
    assertThat(mail(opening).name()).isEmpty();
  }

  private static IncomingMail mail(String opening) throws MessagingException, IOException {
    String text =
        """
        From: olga@example.org
        Subject: Re: the rates
        Content-Type: text/html; charset=UTF-8

        <p>Thanks</p><div>%s</div><p>run rates</p>
        """
            .formatted(opening);
    return IncomingMail.of(new MimeMessage(null, new ByteArrayInputStream(text.getBytes(UTF_8))));
  }
}
