package com.sap.conn.jco;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parameter list, structure, table and their metadata in one. It cuts a text that is too long. */
public class JCoRecord {
  private static final int CHAR = 0;
  private static final int PACKED = 2;
  private static final int BYTE = 4;
  private static final int XSTRING = 30;

  private final Map<String, Integer> lengths = new LinkedHashMap<>();
  private final Map<String, JCoRecord> inner = new LinkedHashMap<>();
  private final List<Map<String, String>> rows = new ArrayList<>();
  private final boolean table;
  private int row;

  JCoRecord(boolean table, String... fields) {
    this.table = table;
    for (String field : fields) {
      lengths.put(field.split(":")[0], Integer.valueOf(field.split(":")[1]));
    }
    if (!table) {
      appendRow();
    }
  }

  JCoRecord with(String name, JCoRecord record) {
    lengths.put(name, 0);
    inner.put(name, record);
    return this;
  }

  public JCoRecord getMetaData() {
    return this;
  }

  public boolean hasField(String name) {
    return lengths.containsKey(name);
  }

  public int getFieldCount() {
    return lengths.size();
  }

  public String getName(int index) {
    return List.copyOf(lengths.keySet()).get(index);
  }

  public int getType(String name) {
    return Map.of("AMOUNT", PACKED, "GUID", BYTE, "SCAN", XSTRING).getOrDefault(name, CHAR);
  }

  public int getLength(String name) {
    return lengths.get(name);
  }

  public int getDecimals(String name) {
    return 2;
  }

  public boolean isTable(String name) {
    return inner.containsKey(name) && inner.get(name).table;
  }

  public boolean isStructure(String name) {
    return inner.containsKey(name) && !inner.get(name).table;
  }

  public JCoRecord getTable(String name) {
    return isTable(name) ? inner.get(name) : null;
  }

  public JCoRecord getStructure(String name) {
    return isStructure(name) ? inner.get(name) : null;
  }

  public void appendRow() {
    row = rows.size();
    rows.add(new LinkedHashMap<>());
  }

  public int getNumRows() {
    return rows.size();
  }

  public void setRow(int index) {
    row = index;
  }

  public void setValue(String name, String value) {
    if (value.isEmpty() && getType(name) == PACKED) {
      throw new IllegalArgumentException("an empty text is no number");
    }
    rows.get(row).put(name, value.substring(0, Math.min(value.length(), lengths.get(name))));
  }

  public void setValue(String name, byte[] value) {
    rows.get(row).put(name, HexFormat.of().formatHex(value));
  }

  public void setValue(String name, Object value) {
    throw new UnsupportedOperationException("values are to be set as texts");
  }

  boolean isSet(String name) {
    return rows.get(row).containsKey(name);
  }

  public String getString(String name) {
    return rows.get(row).getOrDefault(name, "");
  }

  @Override
  public String toString() {
    return rows.stream().map(Map::values).toList() + (inner.isEmpty() ? "" : inner.toString());
  }
}
