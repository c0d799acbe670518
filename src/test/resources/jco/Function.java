package com.sap.conn.jco;

/** Hidden behind its interface, as JCo's classes are. The parameter DO says what it does. */
final class Function implements JCoFunction {
  private final String name;
  private final JCoRecord imports =
      new JCoRecord(false, "DO:12", "WAIT:1").with("HEADER", new JCoRecord(false, "ID:4", "GUID:3", "SCAN:0"));
  private final JCoRecord exports = new JCoRecord(false, "FOUND:1");
  private final JCoRecord tables;
  private final JCoRecord returned;

  Function(String name) {
    this.name = name;
    returned = new JCoRecord(name.equals("Z_POST"), "TYPE:1", "MESSAGE:220");
    if (name.equals("Z_POST")) {
      tables = new JCoRecord(false).with("ITEMS", new JCoRecord(true, "AMOUNT:12"));
      tables.with("RETURN", returned);
    } else {
      tables = null;
      exports.with("RETURN", returned);
    }
  }

  @Override
  public JCoRecord getImportParameterList() {
    return imports;
  }

  @Override
  public JCoRecord getChangingParameterList() {
    return null;
  }

  @Override
  public JCoRecord getExportParameterList() {
    return exports;
  }

  @Override
  public JCoRecord getTableParameterList() {
    return tables;
  }

  @Override
  public void execute(JCoDestination destination) throws JCoException {
    destination.ping();
    if (name.equals("Z_POST")) {
      destination.note("Z_POST " + imports.getStructure("HEADER") + tables.getTable("ITEMS"));
      destination.order = imports.getString("DO");
      post(destination.order);
      return;
    }
    destination.note((name + " " + imports.getString("WAIT")).strip());
    exports.setValue("FOUND", name.equals("Z_FIND") ? "X" : "");
    if (name.endsWith("COMMIT") && destination.order.equals("fail commit")) {
      say("E", "Update terminated");
    } else if (name.endsWith("COMMIT") && destination.order.equals("lose commit")) {
      throw new JCoException(102, "connection reset");
    }
  }

  private void post(String order) throws JCoException {
    returned.appendRow();
    say("S", "Checked");
    if (order.equals("refuse")) {
      returned.appendRow();
      say("E", "Period closed");
    } else if (order.equals("raise")) {
      throw new AbapException("LOCKED");
    } else if (order.equals("lose")) {
      throw new JCoException(102, "connection reset");
    }
  }

  private void say(String type, String message) {
    returned.setValue("TYPE", type);
    returned.setValue("MESSAGE", message);
  }
}
