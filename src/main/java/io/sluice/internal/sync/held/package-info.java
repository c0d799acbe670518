/**
 * How a sync keeps documents in the quarantine, and what operators do with them: fixes, and
 * decisions about conflicts.
 */
package io.sluice.internal.sync.held;
