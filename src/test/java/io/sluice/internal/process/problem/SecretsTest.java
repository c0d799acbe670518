package io.sluice.internal.process.problem;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          jdbc:postgresql://db/x?user=a&password=p4ss&ssl=true     | jdbc:postgresql://db/x?user=a&password=***&ssl=true
          jdbc:sqlserver://db;Password={a;b};encrypt=true          | jdbc:sqlserver://db;Password=***;encrypt=true
          jdbc:oracle:thin:scott/tiger@db:1521/x                   | jdbc:oracle:thin:scott/***@db:1521/x
          cannot reach sftp://olga:p@ss/1@host/in today            | cannot reach sftp://olga:***@host/in today
          ftp:host?password=RAW(a b)c&d)&binary=true               | ftp:host?password=RAW(***)&binary=true
          https://host/hook?access_token=abc&accessKey=d           | https://host/hook?access_token=***&accessKey=***
          Authorization: Bearer abc.def                            | Authorization: Bearer ***
          smtp://mail:25?to=duty@example.org                       | smtp://mail:25?to=duty@example.org
          http://host:80/a failed for olga@example.org             | http://host:80/a failed for olga@example.org
          """)
  void findsSecretsByTheirPlace(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked);
  }

  @Test
  void findsTheKeyOfAWebhook() {
    String hook = "https://chat.example.org/hooks/k3y9xq7w?v=2&sig=AbCd-1234";
    Secrets.learnWebhook(hook);
    assertThat(Secrets.mask(hook)).isEqualTo("https://chat.example.org/hooks/***?v=2&sig=***");
  }

  @Test
  void takesTextsOfAnyLength() {
    String text = "a://b:" + "c&d".repeat(100_000);
    assertThat(Secrets.mask(text + "@host")).isEqualTo("a://b:***@host");
    assertThat(Secrets.mask(text)).isEqualTo(text);
  }

  @Test
  void findsLearntSecretsAnywhereButLeavesCommonWordsAlone() {
    Secrets.learn("ERP_PASSWORD", "Tr0ub&dor");
    Secrets.learn("feed", "sftp://olga:Zwiebel77@host");
    Secrets.learn("password", "sluice");
    Secrets.learn("PWD", "/srv/sluice1");
    assertThat(
            Secrets.mask(
                "\"Tr0ub&dor\", x%3DTr0ub%26dor and Zwiebel77 fail in /srv/sluice1 for sluice"))
        .isEqualTo("\"***\", x%3D*** and *** fail in /srv/sluice1 for sluice");
  }
}
