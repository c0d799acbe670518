/** A row of a load on its way through a pass, and how it is stored while it is held. */
package io.sluice.internal.load.row;
