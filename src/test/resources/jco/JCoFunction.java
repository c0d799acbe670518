package com.sap.conn.jco;

public interface JCoFunction {
  JCoRecord getImportParameterList();

  JCoRecord getChangingParameterList();

  JCoRecord getExportParameterList();

  JCoRecord getTableParameterList();

  void execute(JCoDestination destination) throws JCoException;
}
