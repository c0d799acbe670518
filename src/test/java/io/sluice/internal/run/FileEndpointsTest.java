package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.camel.ProducerEndpoints;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileEndpointsTest {
  private final CamelContext context = new DefaultCamelContext();
  @TempDir private Path folder;

  @BeforeEach
  void start() {
    context.start();
  }

  @AfterEach
  void stop() {
    context.stop();
  }

  private Exchange write(String options, Object body) throws Exception {
    Producer producer = ProducerEndpoints.producerOf(context, "file:" + folder + options);
    producer.start();
    Exchange exchange = producer.getEndpoint().createExchange();
    exchange.getMessage().setBody(body);
    producer.process(exchange);
    producer.stop();
    return exchange;
  }

  @Test
  void aFileHasItsNameOnlyOnceItIsWhole() throws Exception {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("halfway");
          }
        };

    assertThat(write("?fileName=new/a.json", broken).getException()).hasRootCauseMessage("halfway");
    assertThat(folder.resolve("new/a.json")).doesNotExist();

    assertThat(write("?fileName=new/a.json&doneFileName=done", "{}").getException()).isNull();
    assertThat(folder.resolve("new").toFile().list()).containsOnly("a.json", "done");
    assertThat(Files.readString(folder.resolve("new/a.json"))).isEqualTo("{}");
  }

  @Test
  void aFileCanBeAppendedTo() throws Exception {
    write("?fileName=all&fileExist=Append", "1");
    write("?fileName=all&fileExist=Append", "2");

    assertThat(Files.readString(folder.resolve("all"))).isEqualTo("12");
  }

  /** No consumer is made, so nothing connects. */
  @ParameterizedTest
  @CsvSource({
    "file:in,true,false",
    "file:in?noop=true,false,true",
    "file:in?noop=true&idempotent=false,false,false",
    "ftp://localhost/in,false,false",
    "sftp://localhost/in?idempotent=true,false,true",
    "sftp://localhost/in?move=done,true,false",
    "sftp://localhost/in?doneFileName=ready,false,false",
    "sftp://localhost/in?doneFileName=${file:name}.ok,true,false",
    "ftp://localhost/in?delete=true,true,false"
  })
  void aRemoteFileStaysUnlessItIsMovedOrDeleted(String uri, boolean removes, boolean remembers) {
    GenericFileEndpoint<?> files = context.getEndpoint(uri, GenericFileEndpoint.class);

    assertThat(FileSources.removes(files)).isEqualTo(removes);
    assertThat(FileSources.remembers(files)).isEqualTo(remembers);
  }
}
