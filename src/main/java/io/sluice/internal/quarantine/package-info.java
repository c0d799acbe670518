/**
 * The quarantine of every kind: what happens when a record meets a held one, how that is stored,
 * and what operators do to held records.
 */
package io.sluice.internal.quarantine;
