//! Where verdikt takes another tool's format or convention, it gives that tool's results.

mod java;
mod json_schema;
mod junit;
mod kattis;
mod leetcode;
mod libcxx;
mod testlib;
