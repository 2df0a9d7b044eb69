"""The searches for collections of HMMs."""
