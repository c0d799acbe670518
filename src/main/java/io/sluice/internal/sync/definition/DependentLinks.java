package io.sluice.internal.sync.definition;

import java.util.Locale;

/**
 * The names under which an agreement has the values of child and attachment tables. They are
 * stored, so a release must not change them.
 */
public final class DependentLinks {
  private static final String EDITED = ":edited";

  private DependentLinks() {}

  static String ofPart(String table, String part) {
    return table + ":" + part;
  }

  public static String ofFile(String table, String name) {
    return table + "/" + name;
  }

  public static boolean isFile(String link) {
    return link.contains("/");
  }

  /** Is there once the table's files have been compared, so that one without a value is new. */
  public static String ofFileList(String table) {
    return ofPart(table, "files");
  }

  /** Is there while Domino may still carry out an upload that had no reply. */
  public static String ofUpload(String table, String upload) {
    return ofPart(table, "upload=" + upload);
  }

  public static String ofOrder(String table, String item) {
    return ofPart(table, "order=" + item.toLowerCase(Locale.ROOT));
  }

  /**
   * Is there while the table may have an edit that is neither sent nor in the change log any more.
   */
  public static String ofEdit(String table) {
    return table + EDITED;
  }

  public static boolean isEdit(String link) {
    return !isFile(link) && link.endsWith(EDITED);
  }

  public static boolean belongsTo(String link, String table) {
    return link.startsWith(table + ":") || link.startsWith(table + "/");
  }
}
