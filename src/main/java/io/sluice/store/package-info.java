/** The exception that Sluice's API throws when the database fails. */
package io.sluice.store;
