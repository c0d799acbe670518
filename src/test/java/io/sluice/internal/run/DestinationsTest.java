package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.camel.ProducerEndpoints;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationsTest {
  /** Making a producer connects to nothing. */
  @ParameterizedTest
  @CsvSource({
    "ftp://127.0.0.1/out, .${file:onlyname}.part",
    "sftp://127.0.0.1/out, .${file:onlyname}.part",
    "sftp://127.0.0.1/out?temp-prefix=x, x${file:onlyname}",
    "ftp://127.0.0.1/out?file-exist=Append, ''",
    "ftp://127.0.0.1/out?tempFileName=, ''"
  })
  void aRemoteFileGetsItsNameOnceItIsWhole(String uri, String temporary) throws Exception {
    try (CamelContext context = new DefaultCamelContext()) {
      context.start();
      Object name =
          ((GenericFileEndpoint<?>) ProducerEndpoints.producerOf(context, uri).getEndpoint())
              .getTempFileName();

      assertThat(Objects.toString(name, "")).contains(temporary);
      assertThat(name == null).isEqualTo(temporary.isEmpty());
    }
  }
}
