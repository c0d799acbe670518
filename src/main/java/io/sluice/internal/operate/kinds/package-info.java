/** The operations that belong to one kind: BAPI calls, messages, and conflicts of a sync. */
package io.sluice.internal.operate.kinds;
