package io.sluice.internal.process.reader;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.process.key.JsonSchemaWriter;
import io.sluice.internal.process.key.KeySet;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Generates the JSON Schema of process files, which editors use, from the declared keys. */
public final class ProcessSchema {
  /** An object with one simple member, such as a reference, which reads better on one line. */
  private static final Pattern OBJECT_OF_ONE_LINE = Pattern.compile("\\{\n +(.+)\n +}");

  private ProcessSchema() {}

  /** The text of {@code process.schema.json} for these kinds. */
  public static String of(List<DefinitionReader> readers) {
    JsonSchemaWriter writer = new JsonSchemaWriter();
    KeySet common = ProcessKeys.common(readers.stream().map(DefinitionReader::kind).toList());
    ObjectNode root =
        JsonNodeFactory.instance
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("$comment", "Generated from the keys that Sluice declares. Do not edit.")
            .put("title", "Sluice process")
            .put(
                "description",
                "One file in config/processes. The file's name is the process's name.");
    root.setAll(writer.map(common.mapShape()));
    // Which further keys are allowed depends on the kind.
    root.remove("additionalProperties");
    for (DefinitionReader reader : readers) {
      ObjectNode kind = writer.map(reader.keys().mapShape());
      common.keys().forEach(key -> kind.withObjectProperty("properties").put(key.name(), true));
      ObjectNode branch = root.withArray("allOf").addObject();
      ObjectNode condition = branch.putObject("if");
      condition.putObject("properties").putObject(ProcessKeys.KIND).put("const", reader.kind());
      condition.putArray("required").add(ProcessKeys.KIND);
      branch.set("then", writer.define(reader.kind(), kind));
    }
    root.set("definitions", writer.definitions());
    return print(root);
  }

  private static String print(ObjectNode schema) {
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(new DefaultIndenter("  ", "\n"));
    try {
      String text = new ObjectMapper().writer(printer).writeValueAsString(schema);
      return OBJECT_OF_ONE_LINE.matcher(text).replaceAll("{ $1 }") + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
