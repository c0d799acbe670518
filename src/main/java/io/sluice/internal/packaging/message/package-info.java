/**
 * What a message is before and after it is recorded, and how its JSON is read. Nothing here uses
 * the database.
 */
package io.sluice.internal.packaging.message;
