package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.camel.FileSources;
import org.apache.camel.CamelContext;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFileExist;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointUriTest {
  @ParameterizedTest
  @ValueSource(strings = {"fileExist=Append", "file-exist=append", "flatten=true&FILEEXIST=Append"})
  void anOptionIsFoundInEverySpellingThatCamelTakes(String options) throws Exception {
    EndpointUri uri = new EndpointUri("file:out?" + options).withDefault("fileExist", "Fail");
    assertThat(uri.sets("fileExist", "Append")).isTrue();
    try (CamelContext context = new DefaultCamelContext()) {
      assertThat(context.getEndpoint(uri.text(), FileEndpoint.class).getFileExist())
          .isEqualTo(GenericFileExist.Append);
    }
  }

  @Test
  void neitherAPathNorAValueNorALongerNameIsTheOption() {
    String text = "file:fileExist=a?fileName=fileExist=b&myFileExist=c";
    assertThat(new EndpointUri(text).withDefault("fileExist", "Fail").text())
        .isEqualTo(text + "&fileExist=Fail");
  }

  @Test
  void aStrandingOptionIsFoundBeforeItsEndpointExists() {
    assertThat(FileSources.strandingOption("file:in?pre-move=busy")).contains("preMove");
    assertThat(FileSources.strandingOption("file:in?read-lock=idempotent-rename"))
        .contains("readLock=idempotent");
    assertThat(FileSources.strandingOption("file:in?read-lock=changed")).isEmpty();
  }
}
