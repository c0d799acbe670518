/**
 * Clients that send a call to SAP by SOAP, by JCo or through a Camel endpoint, and interpret the
 * reply.
 */
package io.sluice.internal.bapi.sap;
