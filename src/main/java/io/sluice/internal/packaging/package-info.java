/**
 * The kind {@code package}, which takes many small messages in and delivers them in packages of one
 * transaction each. A message comes through {@code intake} into the {@code queue}, and {@code
 * delivery} sends it to the {@code receiver}. The classes here put those parts together.
 */
package io.sluice.internal.packaging;
