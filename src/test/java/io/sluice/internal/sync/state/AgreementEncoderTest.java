package io.sluice.internal.sync.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.json.StrictJson;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AgreementEncoderTest {
  @Test
  void everyPartOfAnAgreementIsReadBackFromAscii() {
    Agreement whole =
        new Agreement(
            "7",
            false,
            true,
            Map.of(
                "größe=size", new ValuePair("\"half\" \ud83d", null),
                "a=a", new ValuePair(null, "b"),
                "c=c", new ValuePair(null, null)),
            Map.of("d=d", new ValuePair("e", "e")),
            Map.of("image/ä.png", new Agreement.KnownFile(null, "digest", "{thumb=160}")),
            "7 rules",
            Long.MIN_VALUE);
    AgreementEncoder encoder = new AgreementEncoder();
    for (Agreement agreement : List.of(whole, Agreement.NONE, whole.undeletable())) {
      String json = encoder.encode(agreement);
      assertThat(json).matches("\\{\\p{ASCII}+");
      assertThat(StrictJson.read(json, Agreement.class)).isEqualTo(agreement);
    }
  }
}
