package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExportImportTest extends CommandsOnBothDatabases {
  private static final String AUDIT =
      "select actor, action, process, records, detail from sluice_audit order by id";

  @Test
  void correctionsComeBackAsFixesAndAStaleOneIsRefusedByItself() {
    cli.withHeldPayments();
    assertThat(cli.out("quarantine", "export", "held.csv"))
        .isEqualTo("Exported 2 records to held.csv.\n");
    String exported = cli.read("held.csv");
    assertThat(exported)
        .startsWith(
            """
            \uFEFFsluice_id,sluice_version,sluice_errors,id,sender,receiver,date,amount,\
            sluice_process,sluice_source,sluice_line,sluice_payload\r
            1,1,"INVALID_RECEIVER: ref_receiver has no row with name = ""Peter""\",2,Marc,Peter,20240101,12.3,\
            payments,payments.csv,3,"2,Marc,Peter,20240101,12.3"\r
            """);
    cli.write(
        "held.csv",
        exported.replaceFirst(",Peter,", ",Omar,").replaceFirst(",20240230,", ",20240228,"));
    cli.out("quarantine", "fix", "2", "amount=8");

    String stale =
        "Line 3 (record 2) is refused: it is stale, since the record has changed and is at version 2, not 1; export it again\n";
    assertThat(cli.sluice("quarantine", "import", "held.csv"))
        .isEqualTo(
            new CliHome.Result(
                1,
                stale
                    + "Fixed 1 record, and triggered payments. Rows without a change: 0. Rows refused: 1.\n",
                ""));
    assertThat(cli.sluice("quarantine", "import", "held.csv").out())
        .isEqualTo(stale + "Fixed 0 records. Rows without a change: 1. Rows refused: 1.\n");
    cli.out("trigger", "totals", "--full");
    cli.out("run", "--once");
    cli.out("quarantine", "discard", "--code", "BAD_DATE");

    assertThat(cli.rows("select receiver from payments where id = 2")).containsExactly("Omar");
    assertThat(cli.out("quarantine", "show", "1")).contains("receiver: \"Peter\" -> \"Omar\"");
    assertThat(cli.rows(AUDIT))
        .containsExactly(
            "olga,export,,2,all",
            "olga,fix,payments,1,record 2: amount",
            "olga,import,payments,1,held.csv",
            "olga,trigger,totals,,--full",
            "olga,discard,payments,1,all with code BAD_DATE");
    assertThat(cli.json("audit", "--json", "--process", "payments").findValuesAsText("action"))
        .containsExactly("discard", "import", "fix");
  }

  @Test
  void peopleMayRearrangeTheTableAndEachBadRowIsNamed() {
    cli.withHeldPayments();
    cli.write(
        "back.csv",
        """
        Corrections;;;;
        Date;Note;Sluice Version;SLUICE_ID;id
        ;;;;
        20240228;asked Iris;1;2;4
        20240227;again;1;2;4
        20240101;;1;1;1
        20240101;;1;99;2
        20240101;;;1;2
        20240101;1;1;2
        """);
    assertThat(cli.sluice("quarantine", "import", "back.csv").out())
        .isEqualTo(
            """
            Line 5 (record 2) is refused: Record 2 has changed since it was read. Look at it again.
            Line 6 (record 1) is refused: Record 1 would take the key 1, which a stored row has. Add --overwrite if it is to replace that row.
            Line 7 (record 99) is refused: there is no such record in the quarantine
            Line 8 (record 1) is refused: it needs the sluice_id and sluice_version that it was exported with
            Line 9 (record 2) is refused: the row has 4 fields instead of 5
            Ignored what these columns hold for records that have no such value: Note.
            Fixed 1 record, and triggered payments. Rows without a change: 0. Rows refused: 5.
            """);

    cli.write("broken.csv", "sluice_id,sluice_version,receiver\n1,1,Omar\n2,1,\"open\n");
    assertThat(cli.sluice("quarantine", "import", "broken.csv").err())
        .startsWith("The file cannot be read: line 3");
    assertThat(cli.rows("select count(*) from sluice_action")).containsExactly("1");
  }

  @Test
  void recordsOfEveryShapeGoThroughAWorkbookAndAMissingValueCanBeFilledIn() {
    cli.out("init", "--examples");
    cli.deliverSamples("receivers.csv");
    cli.write("data/invoices/invoices.json", cli.read("config/samples/invoices.json"));
    cli.write(
        "config/processes/notes.yaml",
        "kind: load\nfile: {match: \"notes*\"}\ncolumns: {a: text, b: {type: text, required: true}}");
    cli.deliver("notes.jsonl", "{\"a\": \"=HYPERLINK(\\\"x\\\")\", \"b\": null}\n");
    cli.out("run", "--once");
    assertThat(cli.rows("select distinct process from sluice_held"))
        .containsExactlyInAnyOrder("invoices", "notes");

    cli.out("quarantine", "export", "all.xlsx");
    assertThat(cli.out("quarantine", "import", "all.xlsx"))
        .matches("Fixed 0 records. Rows without a change: [2-9].\n");
    cli.out("quarantine", "export", "notes.csv", "--process", "notes");
    assertThat(cli.read("notes.csv")).contains(",\"'=HYPERLINK(\"\"x\"\")\",,notes");
    cli.write("notes.csv", cli.read("notes.csv").replace(",,notes", ",'007,notes"));
    cli.out("quarantine", "import", "notes.csv");
    cli.out("quarantine", "export", "invoices.csv", "--process", "invoices");
    cli.write("invoices.csv", cli.read("invoices.csv").replace(",pens,-5,", ",pens,5,"));
    cli.out("quarantine", "import", "invoices.csv");
    cli.out("run", "--once");
    assertThat(cli.rows("select amount from invoice_line where item = 'pens'"))
        .containsExactly("5.00");
    assertThat(cli.rows("select a, b from notes")).containsExactly("\"=HYPERLINK(\"\"x\"\")\",007");
  }

  @Test
  void nothingIsGuessedOfAShiftedRowAMistypedIdOrThreeDecimals() {
    cli.write(
        "config/processes/t.yaml",
        "kind: load\nfile: {match: \"t*\", decimal: \",\"}\ncolumns: {n: \"decimal(9,3)\", day: date}");
    cli.deliver("t1.csv", "n;day\n1;x;y\n2;x;y\n3;x\n4;x\n");
    cli.out("run", "--once");
    cli.deliver("t2.jsonl", "{\"n\": 1.234, \"day\": \"x\"}\n");
    cli.out("run", "--once");
    List<String> ids = cli.rows("select id from sluice_held order by id");
    cli.write(
        "back.csv",
        """
        sluice_id,sluice_version,sluice_errors,n,day,sluice_line
        %s,1,MALFORMED_ROW,1,2024-01-01,2
        %s,1,,2,2024-01-01,3
        %s,1,BAD_DAY,4,2024-01-01,5
        %s,1,BAD_DAY,"1,235",2024-01-01,5
        %s,1,BAD_DAY,'1.235,2024-01-01,1
        """
            .formatted(ids.toArray()));
    assertThat(cli.sluice("quarantine", "import", "back.csv").out())
        .contains(
            "are not those of the record with that id",
            "write 1235, or '1,2350 for a fraction",
            "Write 1,235 or 1235.",
            "still has MALFORMED_ROW");
    cli.out("run", "--once");
    assertThat(cli.rows("select n from t")).containsExactly("2.000");
  }
}
