// A sparse array of pages, by number. Copies share each page until one of them edits it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace clverify {

template <class Page>
class PageTable {
 public:
  const Page* find(uint64_t number) const {
    const std::shared_ptr<Page>* slot = find_slot(number);
    return slot == nullptr ? nullptr : slot->get();
  }

  // Makes the page if there is none. The reference must not be used once the table has been copied.
  Page& edit(uint64_t number) {
    if (number < dense_.size() && dense_[number].use_count() == 1) return *dense_[number];
    return unshare(number);
  }

  std::shared_ptr<Page> share(uint64_t number) const { return *find_slot(number); }  // of a page that exists
  void set(uint64_t number, std::shared_ptr<Page> page) {
    std::shared_ptr<Page>& slot = own_slot(number);
    count_ += (page ? 1 : 0) - (slot ? 1 : 0);
    slot = std::move(page);
    if (!slot) sparse_.erase(number);
  }

  size_t size() const { return count_; }

  // Of the pages that exist, in order.
  std::vector<uint64_t> numbers(uint64_t first = 0, uint64_t last = UINT64_MAX) const {
    std::vector<uint64_t> found;
    for (uint64_t number = first; number <= last && number < dense_.size(); ++number) {
      if (dense_[number]) found.push_back(number);
    }
    for (auto page = sparse_.lower_bound(first); page != sparse_.end() && page->first <= last; ++page) {
      found.push_back(page->first);
    }
    return found;
  }

 private:
  static constexpr uint64_t kSlotsForEachPage = 16;

  const std::shared_ptr<Page>* find_slot(uint64_t number) const {
    if (number < dense_.size()) return &dense_[number];
    const auto found = sparse_.find(number);
    return found == sparse_.end() ? nullptr : &found->second;
  }

  // The dense part stays in proportion to the pages, so that one page at a high number is cheap to copy.
  std::shared_ptr<Page>& own_slot(uint64_t number) {
    if (number < dense_.size()) return dense_[number];
    if (number / kSlotsForEachPage > count_) return sparse_[number];
    dense_.resize(number + 1);
    for (auto page = sparse_.begin(); page != sparse_.end() && page->first <= number; page = sparse_.erase(page)) {
      dense_[page->first] = std::move(page->second);
    }
    return dense_[number];
  }

  [[gnu::noinline]] Page& unshare(uint64_t number) {
    std::shared_ptr<Page>& page = own_slot(number);
    if (!page) {
      page = std::make_shared<Page>();
      ++count_;
    } else if (page.use_count() > 1) {
      page = std::make_shared<Page>(*page);
    }
    return *page;
  }

  boost::container::small_vector<std::shared_ptr<Page>, 1> dense_;
  std::map<uint64_t, std::shared_ptr<Page>> sparse_;  // beyond `dense_`
  size_t count_ = 0;
};

}  // namespace clverify
