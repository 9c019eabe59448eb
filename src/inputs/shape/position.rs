//! The position of a value in its argument, from which a shape such as "sorted" picks that value.

/// The position of a value among all the values of its argument, counted row by row.
///
/// In a grid of 3 rows and 4 columns, `grid[2][1]` has depth 2, row 2, column 1, width 4 and index
/// 9, and `count`, the number of all cells, is 12. A flat list is one row.
#[derive(Clone, Copy)]
pub struct ItemPosition {
    /// The number of lists around the value.
    depth: usize,
    pub(super) row: i64,
    pub(super) column: i64,
    /// The length of the value's row.
    pub(super) width: i64,
    pub(super) index: i64,
    pub(super) count: i64,
}

impl ItemPosition {
    /// The position of a whole argument.
    pub const ARGUMENT: Self = Self {
        depth: 0,
        row: 0,
        column: 0,
        width: 1,
        index: 0,
        count: 1,
    };

    /// Returns the position of item number `index` in a list of `length` items that is at this
    /// position.
    pub fn item(self, index: usize, length: usize) -> Self {
        let column = index as i64;
        let length = length.max(index + 1) as i64;
        Self {
            depth: self.depth + 1,
            row: self.index,
            column,
            width: length,
            index: self.index * length + column,
            count: self.count * length,
        }
    }

    /// Returns whether the value is a whole argument, such as `k`.
    pub(super) fn is_parameter(self) -> bool {
        self.depth == 0
    }

    /// Returns whether the value is in a list of rows, and not in a flat list.
    pub(super) fn is_in_row(self) -> bool {
        self.depth > 1
    }

    /// Returns the position of the value's row in the list of rows. The position of an item of a
    /// flat list is returned unchanged.
    pub(super) fn of_row(self) -> Self {
        if self.is_in_row() {
            Self::ARGUMENT.item(self.row as usize, (self.count / self.width) as usize)
        } else {
            self
        }
    }

    /// Returns the position that the value would have if its row were the whole argument.
    pub(super) fn within_row(self) -> Self {
        Self::ARGUMENT.item(self.column as usize, self.width as usize)
    }

    /// Returns how far into a range this value is, if all the values are spread evenly over it.
    pub(super) fn offset_in_range(self, low: i64, high: i64) -> u64 {
        let width = high.abs_diff(low) as u128 + 1;
        (width * self.index as u128 / self.count as u128) as u64
    }
}
