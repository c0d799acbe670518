package io.sluice.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a page that is out of date, or a list that shows too little, must not be able to do. */
@Timeout(120)
class FormsTest {
  private TestHome home;
  private ConsoleClient client;

  @BeforeEach
  void start(@TempDir Path folder) {
    home = ConsoleClient.withPayments(new TestHome(folder, Store.H2.newDatabase(folder)));
    home.deliver("receivers.csv", "name", "Anna")
        .deliver(
            "payments.csv",
            "id,receiver,amount",
            "1,Peter,12,50",
            "2,Peter,x",
            "3,\"Pe\nter\",y",
            "4,Anna,4");
    client = ConsoleClient.start(home);
    home.settle();
  }

  @AfterEach
  void closeHome() {
    home.close();
  }

  @Test
  void anActionFromTheListChangesNoMoreThanItsSenderHasSeen() {
    post("/quarantine/fix", "id=1&version1=1&column=receiver&to=Anna");
    assertThat(home.rows("select record_id from sluice_action")).containsExactly("1");
    assertThat(home.rows("select id from payments"))
        .as("12,50 must not load as 12")
        .containsExactly("4");

    post("/quarantine/discard", "id=1&version1=1&id=2&version2=1");
    post("/quarantine/discard", "scope=filter&code=BAD_AMOUNT&total=1");
    post("/quarantine/discard", "scope=ticked&code=BAD_AMOUNT&total=2");
    assertThat(home.rows("select status from sluice_held")).containsExactly("held", "held", "held");

    post("/quarantine/discard", "scope=filter&code=BAD_AMOUNT&total=2");
    assertThat(home.rows("select status from sluice_held order by id"))
        .containsExactly("held", "discarded", "discarded");
  }

  @Test
  void theFormOfAProcessOffersOnlyTheTriggersThatItsDefinitionHas() {
    home.stop();
    ConsoleClient.withOrders(home);
    home.process(
        "post",
        "kind: bapi\nfunction: Z_POST\nevents: {from: booked, key: id}\nfields: {ID: id}\ndeliver: {flat: {}}");
    client = ConsoleClient.start(home);

    assertThat(client.get("/processes/payments").body())
        .contains("Force once")
        .doesNotContain("Trigger in full");
    assertThat(client.get("/processes/post").body())
        .contains("Trigger in full")
        .doesNotContain("Force once");
    assertThat(client.get("/processes/orders").body())
        .contains("Latest runs")
        .doesNotContain("Trigger in full", "Force once");
  }

  @Test
  void aRecordsFormSavesOnlyWhatWasChangedAndKeepsWhatWasRefused() {
    String form = "version=1&value:id=3&value:receiver=Pe%0D%0Ater&value:amount=77.5";

    HttpResponse<String> refused = post("/quarantine/3", form + "&column=colour&to=red");
    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(refused.body()).contains("colour", "value=\"77.5\"");

    assertThat(post("/quarantine/3", form).statusCode()).isEqualTo(303);
    assertThat(post("/quarantine/3", form + "9").statusCode()).isEqualTo(409);
    assertThat(home.rows("select detail from sluice_action"))
        .containsExactly("amount: \"y\" -> \"77.5\"");
  }

  private HttpResponse<String> post(String path, String form) {
    HttpResponse<String> reply = client.post(path, form);
    home.settle();
    return reply;
  }
}
