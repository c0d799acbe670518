package io.sluice.standin;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The functions of the SAP stand-in, and the postings that they have committed. Thread-safe. */
final class SapFunctions {
  private static final Pattern READS =
      Pattern.compile("RFC_PING|.*(GET|READ|EXIST|FIND|CONFIRM).*");
  private static final Pattern CHARACTERISTICS = Pattern.compile(".*CHAR.*");
  private static final String POSITION_NUMBER = "ITEM_NO";
  private static final String RETURN = "RETURN";
  private static final long FIRST_DOCUMENT = 4_900_000_001L;

  private final Set<String> committing;
  private final List<SapCall> postings = new ArrayList<>();

  SapFunctions(Set<String> committing) {
    this.committing = committing;
  }

  /** Whether a call means to post, as opposed to reading or ending a transaction. */
  static boolean posts(SapCall call) {
    boolean hasRows = call.tables().values().stream().anyMatch(rows -> !rows.isEmpty());
    return !call.function().startsWith("BAPI_TRANSACTION_")
        && (hasRows || !READS.matcher(call.function()).matches());
  }

  synchronized List<SapCall> postings() {
    return List.copyOf(postings);
  }

  /** Runs a function, and gives its answer: its exports, and the tables that the request had. */
  synchronized Map<String, Object> run(SapCall call, SapFault fault) {
    Map<String, Object> answer = new LinkedHashMap<>(call.tables());
    List<Map<String, String>> returned = List.of();
    if (posts(call)) {
      Optional<String> refusal =
          fault == SapFault.REFUSE ? Optional.of("Posting period is closed") : orphanIn(call);
      returned =
          List.of(refusal.map(why -> message("E", "002", why)).orElseGet(() -> post(call, fault)));
      if (fault == SapFault.PARTIAL && refusal.isEmpty()) {
        returned =
            List.of(message("E", "003", "An item is faulty, and was left out"), returned.get(0));
        answer.put("DOCUMENT_NO", String.valueOf(FIRST_DOCUMENT + postings.size() - 1));
      }
    } else if (!call.fields().isEmpty() && !call.function().startsWith("BAPI_TRANSACTION_")) {
      boolean found = postings.stream().anyMatch(posting -> hasAll(posting, call.fields()));
      answer.put("FOUND", found ? "X" : "");
    }
    answer.replace(RETURN, returned);
    if (fault == SapFault.NO_RETURN) {
      answer.remove(RETURN);
    }
    return answer;
  }

  /** SAP's handler is stateless, so what a function leaves uncommitted is silently lost. */
  private Map<String, String> post(SapCall call, SapFault fault) {
    long document = FIRST_DOCUMENT + postings.size();
    if (fault.stores()
        && (!call.function().startsWith("BAPI_") || committing.contains(call.function()))) {
      postings.add(call.asStored());
    }
    return message("S", "001", "Document " + document + " posted");
  }

  /** A posting may have a field in a structure, and be asked for it without that. */
  private static boolean hasAll(SapCall posting, Map<String, String> wanted) {
    return wanted.entrySet().stream()
        .allMatch(
            asked ->
                posting.fields().entrySet().stream()
                    .anyMatch(
                        has ->
                            ("." + has.getKey()).endsWith("." + asked.getKey())
                                && has.getValue().equals(asked.getValue())));
  }

  private static Optional<String> orphanIn(SapCall call) {
    Set<String> positions = new HashSet<>();
    List<String> wanted = new ArrayList<>();
    call.tables()
        .forEach(
            (table, rows) ->
                rows.stream()
                    .flatMap(row -> Stream.ofNullable(row.get(POSITION_NUMBER)))
                    .map(number -> number.replaceFirst("^0+(?=.)", ""))
                    .forEach(
                        CHARACTERISTICS.matcher(table).matches() ? wanted::add : positions::add));
    return wanted.stream()
        .filter(number -> !positions.contains(number))
        .findFirst()
        .map(number -> "A characteristic belongs to position " + number + ", which is missing");
  }

  private static Map<String, String> message(String type, String number, String text) {
    Map<String, String> row = new LinkedHashMap<>();
    row.put("TYPE", type);
    row.put("ID", "ZBT");
    row.put("NUMBER", number);
    row.put("MESSAGE", text);
    return row;
  }
}
