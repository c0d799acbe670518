/**
 * The database that keeps Sluice's own tables: opening and migrating it, sessions, and claims. The
 * packages below it hold all that differs between vendors, and the work on target tables.
 */
package io.sluice.internal.store;
