package io.sluice.internal.console;

import io.sluice.internal.bapi.flat.FlatVerifier.Loss;
import io.sluice.internal.operate.CheckShapes;
import io.sluice.internal.operate.Drafting;
import io.sluice.internal.operate.FileCheck;
import io.sluice.internal.operate.FlatCheck;
import io.sluice.internal.operate.HomeCamel;
import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.Shape;
import io.sluice.internal.run.kind.PreparedProcesses;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The API for what looks at the home or at a file, and changes nothing. */
record CheckApi(Station station) {
  void addTo(Routes routes) {
    routes.get("/api/check", request -> check());
    routes.post(
        "/api/check?name&process&limit", request -> withFile(request, Reply.JSON, this::forecast));
    routes.post(
        "/api/draft?name&charset", request -> withFile(request, "application/yaml", this::draft));
    routes.post(
        "/api/flat/verify?name&sequence&charset&limit",
        request -> withFile(request, Reply.JSON, this::verify));
    routes.get("/api/guard", request -> guard());
  }

  @FunctionalInterface
  private interface FileWork {
    void write(Path file, Fields query, OutputStream out) throws IOException;
  }

  private static Reply withFile(Request request, String type, FileWork work) {
    return Reply.of(
        type,
        out -> {
          try (Upload upload = new Upload(request)) {
            work.write(upload.file(), request.query(), out);
          }
        });
  }

  /** The process files as they are now, which may differ from those that are running. */
  private PreparedProcesses onDisk() {
    return PreparedProcesses.check(station.settings(), station.database(), station.kinds());
  }

  private Reply check() {
    try (PreparedProcesses processes = onDisk()) {
      HomeCamel.survey(processes);
      return Reply.json(CheckShapes.SOUND.one(processes.definitions()));
    }
  }

  private Reply guard() {
    try (PreparedProcesses processes = onDisk()) {
      return Reply.json(CheckShapes.FINDING.many(HomeCamel.survey(processes)));
    }
  }

  private void forecast(Path file, Fields query, OutputStream out) {
    Shape<FileCheck.Forecast> shape = CheckShapes.forecast(query.limit());
    try (PreparedProcesses processes = onDisk()) {
      new FileCheck(processes)
          .run(
              file,
              query.optional("process"),
              forecast -> {
                Reply.writeJson(shape.one(forecast), out);
                return forecast.run();
              });
    }
  }

  private void draft(Path file, Fields query, OutputStream out) throws IOException {
    Drafting drafting =
        new Drafting(
            file,
            Drafting.charsetCalled(query.text("charset", "UTF-8")),
            station.settings().limits());
    out.write(drafting.withLookupsIn(station.database()).getBytes(StandardCharsets.UTF_8));
  }

  private void verify(Path file, Fields query, OutputStream out) throws IOException {
    Charset charset = Drafting.charsetCalled(query.text("charset", "UTF-8"));
    FlatCheck check =
        new FlatCheck(
            file,
            query.text("name"),
            charset,
            query.optional("sequence"),
            station.settings().limits());
    Listing<Loss> losses = check::run;
    Reply.writeJson(new Shape.Many<>(CheckShapes.LOSS, losses, query.limit()), out);
  }
}
