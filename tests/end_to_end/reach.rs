//! A search reaches every size that the constraints allow, or says which it did not.
