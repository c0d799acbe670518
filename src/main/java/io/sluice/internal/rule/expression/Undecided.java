package io.sluice.internal.rule.expression;

/** Thrown for an expression or a row of which only the database knows the answer. */
final class Undecided extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Undecided() {
    super(null, null, false, false);
  }

  static void unless(boolean certain) {
    if (!certain) {
      throw new Undecided();
    }
  }
}
