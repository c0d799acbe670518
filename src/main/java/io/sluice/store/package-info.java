/**
 * The exception that Sluice's API throws when the database fails, and a trigger class that users'
 * H2 databases name.
 */
package io.sluice.store;
