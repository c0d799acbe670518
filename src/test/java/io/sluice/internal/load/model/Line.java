package io.sluice.internal.load.model;

import java.util.List;
import java.util.Random;

/**
 * A row of a random delivery, from so few values that rows meet again. Its id may be unreadable.
 */
record Line(String id, int doc, int v, String boss, String name) {
  static final String HEADER = "id,doc,v,boss,name,chief";
  static final List<String> NAMES = List.of("a", "b", "c", "d");

  static Line random(Random random) {
    String id = random.nextInt(14) == 0 ? "x" : String.valueOf(random.nextInt(6));
    String boss = random.nextInt(3) == 0 ? String.valueOf(random.nextInt(6)) : "";
    return new Line(id, random.nextInt(3), random.nextInt(3), boss, anyName(random));
  }

  static String anyName(Random random) {
    return NAMES.get(random.nextInt(NAMES.size()));
  }

  boolean isReadable() {
    return !id.equals("x");
  }

  Line named(String other) {
    return new Line(id, doc, v, boss, other);
  }

  /** As a file has it, with the boss under two headers. */
  String text() {
    return this + "," + boss;
  }

  @Override
  public String toString() {
    return id + "," + doc + "," + v + "," + boss + "," + name;
  }
}
